// (w,h) -> [(a,h),(w-a,h)] for a in 2..w/2; [(w,b),(w,h-b)] for b in 2..h/2
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char** argv) {
    const int last = std::atoi(argv[1]), side = last + 1;
    std::vector<int> g(side * side), seen(4 * side, -1);
    for (int w = 0; w <= last; w++) {
        for (int h = 0; h <= last; h++) {
            const int here = w * side + h;
            for (int a = 2; a <= w / 2; a++) seen[g[a * side + h] ^ g[(w - a) * side + h]] = here;
            for (int b = 2; b <= h / 2; b++) seen[g[w * side + b] ^ g[w * side + h - b]] = here;
            int mex = 0;
            while (seen[mex] == here) mex++;
            g[here] = mex;
        }
    }
    std::printf("%d\n", g.back());
}
