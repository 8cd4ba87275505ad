// n -> n - k*(k+1)/2 for k in 1..isqrt(2*n)
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
    const int last = std::atoi(argv[1]);
    std::vector<int> g(last + 1), seen(last + 2, -1);
    for (int n = 0; n <= last; n++) {
        for (int k = 1; k * (k + 1) / 2 <= n; k++) seen[g[n - k * (k + 1) / 2]] = n;
        int mex = 0;
        while (seen[mex] == n) mex++;
        g[n] = mex;
    }
    std::printf("%d\n", g[last]);
}
