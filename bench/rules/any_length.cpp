// (*h) -> sorted([*h[:i], h[i]-k, *h[i+1:]]) for i in range(len(h)) for k in 1..min(h[i], i+1)
#include "plain.hpp"

static std::map<std::vector<int>, int> known;

static int g(const std::vector<int>& h) {
    if (const auto found = known.find(h); found != known.end()) return found->second;
    unsigned long long seen = 0;
    for (int i = 0; i < (int)h.size(); i++) {
        for (int k = 1; k <= std::min(h[i], i + 1); k++) {
            std::vector<int> next = h;
            next[i] -= k;
            std::sort(next.begin(), next.end());
            seen |= 1ull << g(next);
        }
    }
    return known[h] = mex(seen);
}

int value(int size) { return g(std::vector<int>(6, size)); }
