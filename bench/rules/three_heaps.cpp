// (a,b,c) -> (a-k,b-k,c) for k in 1..4; (a,b-k,c-2*k) for k in 1..4; (a-1,b,c); (a,b,c/2) if c > 0
#include "plain.hpp"

int value(int last) {
    const int side = last + 1;
    std::vector<int> g(side * side * side);
    const auto at = [&](int a, int b, int c) -> int& { return g[(a * side + b) * side + c]; };
    for (int a = 0; a <= last; a++) {
        for (int b = 0; b <= last; b++) {
            for (int c = 0; c <= last; c++) {
                unsigned long long seen = 0;
                for (int k = 1; k <= std::min({4, a, b}); k++) seen |= 1ull << at(a - k, b - k, c);
                for (int k = 1; k <= std::min({4, b, c / 2}); k++) seen |= 1ull << at(a, b - k, c - 2 * k);
                if (a > 0) seen |= 1ull << at(a - 1, b, c);
                if (c > 0) seen |= 1ull << at(a, b, c / 2);
                at(a, b, c) = mex(seen);
            }
        }
    }
    return g.back();
}
