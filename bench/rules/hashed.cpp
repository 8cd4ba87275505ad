// (n,used) -> (n-k, used | 1<<k) for k in 1..min(n,60) if used & 1<<k == 0
#include "plain.hpp"

// The amounts that were used say how much is left.
static std::unordered_map<unsigned long long, int> known;

static int g(int n, unsigned long long used) {
    if (const auto found = known.find(used); found != known.end()) return found->second;
    unsigned long long seen = 0;
    for (int k = 1; k <= std::min(n, 60); k++)
        if (!(used >> k & 1)) seen |= 1ull << g(n - k, used | 1ull << k);
    return known[used] = mex(seen);
}

int value(int size) { return g(size, 0); }
