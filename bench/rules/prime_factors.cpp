// n -> n-1; n/p for p in prime_factors(n)
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    for (int n = 1; n <= last; n++) {
        unsigned long long seen = 0;
        int rest = n;
        for (int p = 2; p * p <= rest; p++) {
            if (rest % p == 0) seen |= 1ull << g[n / p];
            while (rest % p == 0) rest /= p;
        }
        if (rest > 1) seen |= 1ull << g[n / rest];
        seen |= 1ull << g[n - 1];
        g[n] = mex(seen);
    }
    return g[last];
}
