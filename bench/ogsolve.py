"""Races grundy against ogsolve on octal games, and checks that their values agree.

Install the peer with `RUSTFLAGS="-C target-cpu=native" cargo install ogsolve`. The variables OGSOLVE and
GRUNDY name other binaries than the one on the path and a fresh release build.
"""

import argparse
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import geometric_mean

from common import grundy, run, table


@dataclass(frozen=True)
class Workload:
    """The heaps of one game up to `last`, and ogsolve's fastest method for them."""

    code: str
    last: int
    method: str


MAIN = [
    Workload("0.6", 1_000_000, "rc2s"),
    Workload("0.354", 3_000_000, "rc2s"),
    Workload("0.106", 10_000_000, "rc2s"),
    Workload("0.14", 300_000, "rcs"),
    Workload("0.007", 100_000, "naive"),
]

WIDER = [
    Workload("0.04", 100_000, "naive"),
    Workload("0.06", 100_000, "naive"),
    Workload("0.76", 100_000, "naive"),
    Workload("0.163", 100_000, "naive"),
    Workload("0.37", 300_000, "rcs"),
    Workload("0.64", 500_000, "rcs"),
    Workload("0.74", 200_000, "rcs"),
    Workload("0.161", 1_000_000, "rcs"),
    Workload("0.167", 3_000_000, "rcs"),
    Workload("0.207", 3_000_000, "rc2s"),
    Workload("0.454", 5_000_000, "rcs"),
    Workload("0.104", 5_000_000, "rc2s"),
]

SETTINGS = {
    "one thread": ["--threads", "1"],
    "all cores": [],
    "AVX2, one thread": ["--threads", "1", "--instructions", "avx2"],
    "AVX2, all cores": ["--instructions", "avx2"],
}


def checksum(listing: bytes) -> int:
    """What ogsolve prints for these values: the sum of their running sums, then their sum, 16 bits each."""
    total = totals = 0
    for total in accumulate(map(int, listing.split())):
        totals += total
    return totals % 65536 << 16 | total % 65536


def race(ours: str, peer: str, workload: Workload, repeats: int) -> tuple[float, list[float]]:
    """The peer's time, and ours with each setting. Both print only the last value while they are timed."""
    last = str(workload.last)
    theirs = run([peer, workload.code, "-n", last, "-m", workload.method])
    printed = re.search(rb"checksum: ([0-9A-F]+)", theirs.output)
    command = [ours, "values", workload.code, "--to", last, "--format", "plain", "--time", "none"]
    listings = {run(command + setting).output for setting in SETTINGS.values()}
    if not printed or [checksum(listing) for listing in listings] != [int(printed[1], 16)]:
        raise SystemExit(f"{workload.code}: the values differ from those of ogsolve")
    timed = (run([*command, "--from", last, *setting], repeats=repeats) for setting in SETTINGS.values())
    return theirs.seconds, [each.seconds for each in timed]


def rows(ours: str, peer: str, workloads: list[Workload], repeats: int) -> Iterator[list[str]]:
    ratios = []
    for workload in workloads:
        theirs, times = race(ours, peer, workload, repeats)
        ratios.append([theirs / time for time in times])
        cells = [f"{time:.3f} s, {theirs / time:.0f}x" for time in times]
        yield [workload.code, f"{workload.last:,}", f"{theirs:.2f} s ({workload.method})", *cells]
    columns = list(zip(*ratios, strict=True))
    yield ["geometric mean", "", "", *(f"{geometric_mean(column):.0f}x" for column in columns)]
    yield ["worst", "", "", *(f"{min(column):.1f}x" for column in columns)]


def main() -> None:
    known = {workload.code: workload for workload in MAIN + WIDER}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", help=f"race only these, among {', '.join(known)}")
    parser.add_argument("--wider", action="store_true", help="race twelve other codes, not the main five")
    parser.add_argument("--repeats", type=int, default=3, help="take the best of this many runs of grundy")
    arguments = parser.parse_args()
    if unknown := [code for code in arguments.codes if code not in known]:
        parser.error(f"there is no workload for {', '.join(unknown)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    peer = shutil.which(os.environ.get("OGSOLVE", "ogsolve"))
    if peer is None:
        parser.error("ogsolve was not found; install it, or set OGSOLVE")
    workloads = [known[code] for code in arguments.codes] or (WIDER if arguments.wider else MAIN)
    table(["game", "last heap", "ogsolve", *SETTINGS], rows(grundy(), peer, workloads, arguments.repeats))


if __name__ == "__main__":
    main()
