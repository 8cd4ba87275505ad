// n -> [a, b, n-a-b] for a in 1..n/3 for b in a+1..(n-a-1)/2
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int a = 1; a <= n / 3; a++)
            for (int b = a + 1; b <= (n - a - 1) / 2; b++) seen.add(g[a] ^ g[b] ^ g[n - a - b]);
        g[n] = seen.mex();
    }
    return g[last];
}
