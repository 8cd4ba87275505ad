// let S = [3,7,12,31,50,77,101,230]; n -> n - S[(n+i) % 8] * i for i in 1..20
#include "plain.hpp"

int value(int last) {
    std::vector<int> g(last + 1);
    for (int n = 0; n <= last; n++) {
        unsigned long long seen = 0;
        static const int S[] = {3, 7, 12, 31, 50, 77, 101, 230};
        for (int i = 1; i <= 20; i++) {
            const int next = n - S[(n + i) % 8] * i;
            if (next >= 0) seen |= 1ull << g[next];
        }
        g[n] = mex(seen);
    }
    return g[last];
}
