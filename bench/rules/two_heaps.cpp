// (a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-2*k) for k in 1..min(a,b/2)
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
    const int last = std::atoi(argv[1]), side = last + 1;
    std::vector<int> g(side * side), seen(3 * side, -1);
    for (int a = 0; a <= last; a++) {
        for (int b = 0; b <= last; b++) {
            const int here = a * side + b;
            for (int k = 1; k <= a; k++) seen[g[(a - k) * side + b]] = here;
            for (int k = 1; k <= b; k++) seen[g[a * side + b - k]] = here;
            for (int k = 1; k <= std::min(a, b / 2); k++) seen[g[(a - k) * side + b - 2 * k]] = here;
            int mex = 0;
            while (seen[mex] == here) mex++;
            g[here] = mex;
        }
    }
    std::printf("%d\n", g.back());
}
