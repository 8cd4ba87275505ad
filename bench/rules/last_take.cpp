// (n,m) -> (n-k, min(n-k, 3*k)) for k in 1..min(n,m); (n,m-1)
#include "plain.hpp"

int value(int last) {
    const int side = last + 1;
    std::vector<int> g(side * side);
    Seen seen;
    for (int n = 0; n <= last; n++) {
        for (int m = 0; m <= last; m++) {
            for (int k = 1; k <= std::min(n, m); k++) seen.add(g[(n - k) * side + std::min(n - k, 3 * k)]);
            if (m > 0) seen.add(g[n * side + m - 1]);
            g[n * side + m] = seen.mex();
        }
    }
    return g.back();
}
