// n -> n-k for k in 1..n if gcd(n,k) == 1
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int k = 1; k <= n; k++)
            if (std::gcd(n, k) == 1) seen.add(g[n - k]);
        g[n] = seen.mex();
    }
    return g[last];
}
