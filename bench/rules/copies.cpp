// n -> [n/k]*(k - n%k) + [n/k+1]*(n%k) for k in 2..n
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int k = 2; k <= n; k++)
            seen.add((k - n % k) % 2 * g[n / k] ^ (n % k % 2 ? g[n / k + 1] : 0));
        g[n] = seen.mex();
    }
    return g[last];
}
