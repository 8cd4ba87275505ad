"""Times rules against the same recurrences, written by hand and compiled with `g++ -O2`.

Each program prints the value of one position, on one core. Name some of the programs to run only those.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from common import ROOT, grundy, run, table

# The program, whose first line holds its rules; the size; and the position of that size.
CASES = [
    ("triangular", 1_000_000, "{0}"),
    ("split", 60_000, "{0}"),
    ("few_moves", 150_000_000, "{0}"),
    ("moving_range", 50_000, "{0}"),
    ("coprime", 7_000, "{0}"),
    ("divisors", 1_000_000, "{0}"),
    ("prime_factors", 2_000_000, "{0}"),
    ("copies", 25_000, "{0}"),
    ("digits", 50_000_000, "{0}"),
    ("bit_mask", 2**24 - 1, "{0}"),
    ("three_parts", 3_000, "{0}"),
    ("listed", 30_000_000, "{0}"),
    ("counting_up", 0, "{0}"),
    ("two_heaps", 1_000, "{0},{0}"),
    ("cuts", 1_250, "{0},{0}"),
    ("last_take", 1_200, "{0},{0}"),
    ("transfer", 7_000, "{0},{0}"),
    ("three_heaps", 400, "{0},{0},{0}"),
    ("hashed", 80, "{0},0"),
    ("any_length", 20, "{0},{0},{0},{0},{0},{0}"),
]


def rows(binary: str, folder: Path, names: list[str]) -> Iterator[list[str]]:
    ratios = []
    for name, size, shape in CASES:
        if names and name not in names:
            continue
        source, program = ROOT / "bench" / "rules" / f"{name}.cpp", str(folder / name)
        rules = source.read_text().splitlines()[0].removeprefix("// ")
        position = shape.format(size)
        subprocess.run(["g++", "-std=c++17", "-O2", "-o", program, str(source)], check=True)
        peer = run([program, str(size)], repeats=3)
        options = ["--value", "--moves", "0", "--threads", "1", "--json"]
        ours = run([binary, "solve", rules, position, *options], repeats=3)
        if int(json.loads(ours.output)["value"]) != int(peer.output):
            raise SystemExit(f"the values of {name} differ")
        ratios.append(ours.seconds / peer.seconds)
        times = [f"{peer.seconds:.2f} s", f"{ours.seconds:.2f} s", f"{ratios[-1]:.2f}"]
        yield ["`" + rules.replace("|", "\\|") + "`", position, *times]
    yield ["geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}"]
    yield ["worst", "", "", "", f"{max(ratios):.2f}"]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        heading = ["rules", "position", "g++ -O2", "grundy", "ratio"]
        table(heading, rows(grundy(), Path(scratch), sys.argv[1:]))
