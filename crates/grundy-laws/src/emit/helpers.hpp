// The functions of formulas, for emitted code. Each is copied only where it is called, and calls only those above it.

inline Int number(const char* text) {
    Int n = 0;
    for (const char* digit = text + (*text == '-'); *digit; digit++) n = 10 * n + (*digit - '0');
    return *text == '-' ? -n : n;
}

inline Int modulo(Int a, Int b) { return (a % b + b) % b; }

inline Int quotient(Int a, Int b) { return (a - modulo(a, b)) / b; }

inline Int power(Int a, Int b) { return b == 0 ? 1 : b == 1 ? a : power(a * a, b / 2) * (b % 2 ? a : 1); }

inline Int shift_left(Int a, Int b) { return a * (Int(1) << int(b)); }

inline Int shift_right(Int a, Int b) { return a >> int(b < 127 ? b : 127); }

inline bool among(Int key, std::vector<Int> items) { return std::count(items.begin(), items.end(), key) > 0; }

inline Int item(Int index, std::vector<Int> items) { return items.at(index < 0 ? index + Int(items.size()) : index); }

inline Int ranked(Int index, std::vector<Int> items) {
    std::sort(items.begin(), items.end());
    return item(index, items);
}

inline Int min(Int a, Int b) { return a < b ? a : b; }

inline Int max(Int a, Int b) { return a < b ? b : a; }

inline Int abs(Int a) { return a < 0 ? -a : a; }

inline Int gcd(Int a, Int b) { return b ? gcd(b, a % b) : abs(a); }

inline Int lcm(Int a, Int b) { return a && b ? abs(a / gcd(a, b) * b) : 0; }

inline Int iroot(Int n, Int k) {
    Int root = 0;
    for (int place = 126; place >= 0; place--) {
        Int next = root + (Int(1) << place), rest = n;
        for (Int i = 0; i < k && i < 128; i++) rest /= next;
        if (rest > 0) root = next;
    }
    return root;
}

inline Int isqrt(Int n) {
    Int root = 0;
    for (Int bit = Int(1) << 126; bit; bit /= 4) {
        bool fits = n >= root + bit;
        if (fits) n -= root + bit;
        root = root / 2 + (fits ? bit : 0);
    }
    return root;
}

inline Int ilog(Int n, Int base) { return n < base ? 0 : 1 + ilog(n / base, base); }

inline Int popcount(Int n) { return n ? abs(n) % 2 + popcount(n / 2) : 0; }

inline Int least_prime(Int n) {
    for (Int d = 2; d * d <= n; d++)
        if (n % d == 0) return d;
    return n;
}

inline bool is_prime(Int n) { return n > 1 && least_prime(n) == n; }

inline bool is_square(Int n) { return n >= 0 && isqrt(n) * isqrt(n) == n; }

inline Int factorial(Int n) { return n ? n * factorial(n - 1) : 1; }

inline Int fibonacci(Int n) {
    Int low = 0, high = 1;
    while (n--) high += low, low = high - low;
    return low;
}

inline Int binomial(Int n, Int k) { return k < 0 || k > n ? 0 : k > n - k ? binomial(n, n - k) : k ? binomial(n - 1, k - 1) * n / k : 1; }

inline Int bit_length(Int n) { return n ? 1 + bit_length(n / 2) : 0; }

inline Int lowbit(Int n) { return n & -n; }

inline Int lowfib(Int n) {
    Int low = 1, high = 1;
    while (high < n) high += low, low = high - low;
    for (; n && n != high; low = high - low, high -= low)
        if (n > high) n -= high;
    return n;
}

inline Int valuation(Int n, Int p) { return n && n % p == 0 ? 1 + valuation(n / p, p) : 0; }

inline Int prime_index(Int n) {
    Int count = 0;
    for (Int p = 2; p <= n; p++) count += is_prime(p);
    return count;
}

inline Int prime_count(Int n) { return n > 1 ? 1 + prime_count(n / least_prime(n)) : 0; }

inline Int beatty(Int n, Int m) {
    Int root = isqrt(n * n * (m * m + 4));
    return quotient(n * m + (n < 0 ? ~root : root), 2);
}
