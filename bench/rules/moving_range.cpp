// n -> y for y in n/3..n-1-n%2
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int y = n / 3; y <= n - 1 - n % 2; y++) seen.add(g[y]);
        g[n] = seen.mex();
    }
    return g[last];
}
