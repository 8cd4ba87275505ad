// n -> n-1; n/2 if n > 0; n-isqrt(n) if n > 0
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
    const int last = std::atoi(argv[1]);
    std::vector<int> g(last + 1);
    for (int n = 1; n <= last; n++) {
        const int root = static_cast<int>(std::sqrt(n));
        const unsigned seen = 1u << g[n - 1] | 1u << g[n / 2] | 1u << g[n - root];
        g[n] = __builtin_ctz(~seen);
    }
    std::printf("%d\n", g[last]);
}
