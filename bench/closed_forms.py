"""Times each closed form on numbers of 1000 digits: the outcome and one winning move.

Prints a Markdown table. Each figure is the slowest of five random won positions, for the whole
process. The exit status is 1 if a case takes a second or more, or a move does not lead to a loss.
"""

import json
import random
import sys
from collections.abc import Callable
from typing import Any

from common import grundy, run

DIGITS = 1000
SAMPLES = 5
LIMIT_SECONDS = 1.0

Draw = Callable[[random.Random], list[str]]


def number(rng: random.Random) -> int:
    return rng.randrange(10 ** (DIGITS - 1), 10**DIGITS)


def numbers(count: int) -> Draw:
    return lambda rng: [str(number(rng)) for _ in range(count)]


def ordinals(rng: random.Random) -> list[str]:
    return [f"e0*{number(rng)}+w^w*{number(rng)}+{number(rng)}" for _ in range(3)]


def rows(rng: random.Random) -> list[str]:
    return [f"{number(rng):0{DIGITS * 10 // 3}b}" for _ in range(3)]


def nearly_balanced(rng: random.Random) -> list[str]:
    """Heaps that the first of three players wins."""
    a, b = number(rng), number(rng)
    return [str(heap) for heap in (a, a, a, b, b, b + number(rng))]


# The game with its options, a note for the table, and the position words.
CASES: list[tuple[str, str, Draw]] = [
    ("nim", "", numbers(3)),
    ("nim", "ordinal heaps", ordinals),
    ("nim --players 3", "", nearly_balanced),
    ("plainim", "", rows),
    ("moore:3", "", numbers(8)),
    ("staircase", "", numbers(8)),
    ("wythoff", "", numbers(2)),
    ("wythoff:3 --misere", "", numbers(2)),
    ("fibonacci", "", numbers(1)),
    ("dynamic:3*t --misere", "", numbers(2)),
    ("dynamic:2*t+n%3", "", numbers(2)),
    ("pilesize:n/2", "", numbers(2)),
    ("two-pile:3*t", "", numbers(3)),
    ("two-pile:2*t --misere", "", numbers(3)),
    ("two-pile-gap:t", "", numbers(3)),
    ("two-pile-gap:2*t", "", numbers(3)),
    ("imitation:1,1", "", numbers(2)),
    ("imitation:3,1", "", numbers(2)),
]


def solve(program: str, game: str, words: list[str]) -> tuple[dict[str, Any], float]:
    name, *options = game.split()
    command = [program, "solve", name, *words, *options, "--json", "--moves", "1"]
    finished = run(command)
    return json.loads(finished.output), finished.seconds


def slowest(program: str, game: str, draw: Draw) -> float:
    rng = random.Random(game)
    times: list[float] = []
    while len(times) < SAMPLES:
        answer, seconds = solve(program, game, draw(rng))
        if answer["outcome"] == "N":
            reply, _ = solve(program, game, answer["winning"][0]["to"])
            if reply["outcome"] != "P":
                sys.exit(f"{game}: a winning move does not lead to a lost position")
            times.append(seconds)
    return max(times)


def main() -> int:
    program = grundy()
    print("| game | ms |\n| --- | ---: |")
    worst = 0.0
    for game, note, draw in CASES:
        seconds = slowest(program, game, draw)
        worst = max(worst, seconds)
        print(f"| `{game}`{', ' + note if note else ''} | {seconds * 1000:.0f} |", flush=True)
    return int(worst >= LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
