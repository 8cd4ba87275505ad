"""The functions of formulas, for emitted code. Each is copied only where it is called."""

import math


def gcd(*numbers: int) -> int:
    return math.gcd(*numbers)


def lcm(*numbers: int) -> int:
    return math.lcm(*numbers)


def isqrt(n: int) -> int:
    return math.isqrt(n)


def iroot(n: int, k: int) -> int:
    root = 0
    for place in reversed(range(n.bit_length() // k + 1)):
        if (root + (1 << place)) ** k <= n:
            root += 1 << place
    return root


def ilog(n: int, base: int) -> int:
    count = 0
    while n >= base:
        n, count = n // base, count + 1
    return count


def popcount(n: int) -> int:
    return bin(n).count("1")


def is_prime(n: int) -> bool:
    return n > 1 and least_prime(n) == n


def is_square(n: int) -> bool:
    return n >= 0 and math.isqrt(n) ** 2 == n


def factorial(n: int) -> int:
    return math.factorial(n)


def fibonacci(n: int) -> int:
    low, high = 0, 1
    for _ in range(n):
        low, high = high, low + high
    return low


def binomial(n: int, k: int) -> int:
    return math.comb(n, k) if k >= 0 else 0


def bit_length(n: int) -> int:
    return n.bit_length()


def lowbit(n: int) -> int:
    return n & -n


def lowfib(n: int) -> int:
    low, high = 1, 1
    while high < n:
        low, high = high, low + high
    while n not in (0, high):
        n -= high if n > high else 0
        low, high = high - low, low
    return n


def valuation(n: int, p: int) -> int:
    count = 0
    while n and n % p == 0:
        n, count = n // p, count + 1
    return count


def least_prime(n: int) -> int:
    return next((d for d in range(2, math.isqrt(n) + 1) if n % d == 0), n)


def prime_index(n: int) -> int:
    sieve = bytearray([1]) * (max(n, 1) + 1)
    for d in range(2, math.isqrt(len(sieve)) + 1):
        sieve[d * d :: d] = bytes(len(sieve[d * d :: d]))
    return sum(sieve) - 2


def prime_count(n: int) -> int:
    count = 0
    while n > 1:
        n, count = n // least_prime(n), count + 1
    return count


def beatty(n: int, m: int) -> int:
    root = math.isqrt(n * n * (m * m + 4))
    return (n * m + (root if n >= 0 else ~root)) // 2
