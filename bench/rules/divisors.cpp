// n -> n-d for d in divisors(n) if d < n
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 2; n <= last; n++) {
        for (int d = 1; d * d <= n; d++) {
            if (n % d != 0) continue;
            seen.add(g[n - d]);
            if (d > 1) seen.add(g[n - n / d]);
        }
        g[n] = seen.mex();
    }
    return g[last];
}
