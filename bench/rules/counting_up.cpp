// let N = 2000000; n -> n + k**3 for k in 1..iroot(N-n, 3)
#include "plain.hpp"

int value(int first) {
    const int last = 2000000;
    std::vector<int> g(last + 1);
    Seen seen;
    for (int n = last; n >= first; n--) {
        for (int k = 1; n + k * k * k <= last; k++) seen.add(g[n + k * k * k]);
        g[n] = seen.mex();
    }
    return g[first];
}
