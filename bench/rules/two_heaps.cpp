// (a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-2*k) for k in 1..min(a,b/2)
#include "plain.hpp"

int value(int last) {
    const int side = last + 1;
    std::vector<int> g(side * side);
    Seen seen;
    for (int a = 0; a <= last; a++) {
        for (int b = 0; b <= last; b++) {
            for (int k = 1; k <= a; k++) seen.add(g[(a - k) * side + b]);
            for (int k = 1; k <= b; k++) seen.add(g[a * side + b - k]);
            for (int k = 1; k <= std::min(a, b / 2); k++) seen.add(g[(a - k) * side + b - 2 * k]);
            g[a * side + b] = seen.mex();
        }
    }
    return g.back();
}
