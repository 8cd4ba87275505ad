// m -> m - (1<<i) for i in bits(m) if m>>i & 6 != 4; m - (5<<i) for i in bits(m) if m>>i & 4
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    for (int n = 0; n <= last; n++) {
        unsigned long long seen = 0;
        for (int i = 0; n >> i > 0; i++) {
            if (!(n >> i & 1)) continue;
            if ((n >> i & 6) != 4) seen |= 1ull << g[n - (1 << i)];
            if (n >> i & 4) seen |= 1ull << g[n - (5 << i)];
        }
        g[n] = mex(seen);
    }
    return g[last];
}
