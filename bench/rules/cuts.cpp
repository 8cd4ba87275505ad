// (w,h) -> [(a,h),(w-a,h)] for a in 2..w/2; [(w,b),(w,h-b)] for b in 2..h/2
#include "plain.hpp"

int value(int last) {
    const int side = last + 1;
    std::vector<int> g(side * side);
    Seen seen;
    for (int w = 0; w <= last; w++) {
        for (int h = 0; h <= last; h++) {
            for (int a = 2; a <= w / 2; a++) seen.add(g[a * side + h] ^ g[(w - a) * side + h]);
            for (int b = 2; b <= h / 2; b++) seen.add(g[w * side + b] ^ g[w * side + h - b]);
            g[w * side + h] = seen.mex();
        }
    }
    return g.back();
}
