"""Times rules against the same recurrences, written by hand and compiled with `g++ -O2`.

Each program prints the value of one position. Name some of the programs to run only those.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import ROOT, grundy, run, table

# The program, whose first line holds its rules; the size; and how many numbers a state has.
CASES = [
    ("one_heap", 1_000_000, 1),
    ("split", 60_000, 1),
    ("two_heaps", 1_000, 2),
    ("cuts", 1_250, 2),
    ("few_moves", 150_000_000, 1),
]


def rows(binary: str, folder: Path, names: list[str]) -> Iterator[list[str]]:
    for name, size, arity in CASES:
        if names and name not in names:
            continue
        source, program = ROOT / "bench" / "rules" / f"{name}.cpp", str(folder / name)
        rules = source.read_text().splitlines()[0].removeprefix("// ")
        position = ",".join([str(size)] * arity)
        subprocess.run(["g++", "-O2", "-o", program, str(source)], check=True)
        peer = run([program, str(size)], repeats=3)
        ours = run([binary, "solve", rules, position, "--moves", "0", "--json"], repeats=3)
        if int(json.loads(ours.output)["value"]) != int(peer.output):
            raise SystemExit(f"the values of {name} differ")
        yield [
            f"`{rules}`",
            position,
            f"{peer.seconds:.2f} s",
            f"{ours.seconds:.2f} s",
            f"{ours.seconds / peer.seconds:.2f}",
        ]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        heading = ["rules", "position", "g++ -O2", "grundy", "ratio"]
        table(heading, rows(grundy(), Path(scratch), sys.argv[1:]))
