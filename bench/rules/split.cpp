// n -> [a, n-a] for a in 1..n/2 if (a xor (n-a)) % 3 != 0
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int a = 1; a <= n / 2; a++)
            if ((a ^ (n - a)) % 3 != 0) seen.add(g[a] ^ g[n - a]);
        g[n] = seen.mex();
    }
    return g[last];
}
