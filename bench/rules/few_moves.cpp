// n -> n-1; n/2 if n > 0; n-isqrt(n) if n > 0
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    for (int n = 1; n <= last; n++) {
        unsigned long long seen = 0;
        seen = 1ull << g[n - 1] | 1ull << g[n / 2] | 1ull << g[n - (int)std::sqrt(n)];
        g[n] = mex(seen);
    }
    return g[last];
}
