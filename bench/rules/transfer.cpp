// (a,b) -> (a-k,b) for k in [1,3]; (a+k,b-k) for k in 1..3; (a,b/2) if b > 0
#include "plain.hpp"

int value(int last) {
    const int side = 2 * last + 1;
    std::vector<int> g((last + 1) * side);
    for (int b = 0; b <= last; b++) {
        for (int a = 0; a + b < side; a++) {
            unsigned long long seen = b > 0 ? 1ull << g[b / 2 * side + a] : 0;
            for (int k : {1, 3})
                if (k <= a) seen |= 1ull << g[b * side + a - k];
            for (int k = 1; k <= std::min(3, b); k++) seen |= 1ull << g[(b - k) * side + a + k];
            g[b * side + a] = mex(seen);
        }
    }
    return g[last * side + last];
}
