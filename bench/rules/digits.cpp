// n -> n-d*d for d in digits(n) if d > 0
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    for (int n = 0; n <= last; n++) {
        unsigned long long seen = 0;
        for (int rest = n; rest > 0; rest /= 10) {
            const int take = rest % 10 * (rest % 10);
            if (take > 0 && take <= n) seen |= 1ull << g[n - take];
        }
        g[n] = mex(seen);
    }
    return g[last];
}
