// n -> [a, n-a] for a in 1..n/2 if (a xor (n-a)) % 3 != 0
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
    const int last = std::atoi(argv[1]);
    std::vector<int> g(last + 1), seen(2 * last + 2, -1);
    for (int n = 0; n <= last; n++) {
        for (int a = 1; a <= n / 2; a++)
            if ((a ^ (n - a)) % 3 != 0) seen[g[a] ^ g[n - a]] = n;
        int mex = 0;
        while (seen[mex] == n) mex++;
        g[n] = mex;
    }
    std::printf("%d\n", g[last]);
}
