// n -> n - k*(k+1)/2 for k in 1..isqrt(2*n)
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int k = 1, take = 1; take <= n; take += ++k) seen.add(g[n - take]);
        g[n] = seen.mex();
    }
    return g[last];
}
