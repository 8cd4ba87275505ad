// What a contest programmer writes first: a table, and stamps for the mex.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <unordered_map>
#include <vector>

struct Seen {
    std::vector<int> stamps = std::vector<int>(1 << 20, -1);
    int stamp = 0;

    void add(int value) { stamps[value] = stamp; }

    int mex() {
        int value = 0;
        while (stamps[value] == stamp) value++;
        stamp++;
        return value;
    }
};

// The same for values below 64.
inline int mex(unsigned long long values) { return __builtin_ctzll(~values); }

int value(int size);

int main(int, char** argv) { std::printf("%d\n", value(std::atoi(argv[1]))); }
