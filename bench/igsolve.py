"""Races grundy's search against igsolve, or walks the published table of Cram values.

Install the peer with `RUSTFLAGS="-C target-cpu=native" cargo install igsolve`.
"""

import argparse
import json
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence

import common

RACES = ["cram:5x8", "cram:4x9", "cram:3x13", "cram:3x14", "chomp:12x13"]
PEER_GAMES = {"cram": "cram", "chomp": "chomp-sl"}
# Schneider; Lemoine and Viennot; Beling. Easiest first.
PUBLISHED = {
    "4x5": 2,
    "4x6": 0,
    "5x5": 0,
    "4x7": 3,
    "5x6": 2,
    "4x8": 0,
    "5x7": 1,
    "4x9": 1,
    "5x8": 1,
    "6x7": 5,
    "5x9": 1,
    "7x7": 1,
}
BUDGET_SPENT = 3


def solve(binary: str, game: str, board: str, limits: Sequence[str]) -> tuple[int, common.Run]:
    """The value of a board, and the run that found it."""
    options = ["--value", "--moves", "0", "--json", *limits]
    run = common.run([binary, "solve", game, board, *options])
    return int(json.loads(run.output)["value"]), run


def race(binary: str, peer: str, races: Sequence[str], limits: list[str]) -> Iterator[list[str]]:
    """One row for each board, on which both programs must find the same value."""
    for each in races:
        game, board = each.split(":")
        short, long = sorted(board.split("x"), key=int)
        rows, columns = (long, short) if game == "cram" else (short, long)
        theirs = common.run([peer, PEER_GAMES[game], "-r", rows, "-c", columns])
        said = re.search(rb"Nimber of initial position: (\d+)", theirs.output)
        value, ours = solve(binary, game, board, limits)
        if said is None or int(said[1]) != value:
            raise SystemExit(f"{game} {board}: grundy says {value}, igsolve {theirs.output!r}")
        times = [f"{theirs.seconds:.2f} s", f"{ours.seconds:.2f} s"]
        yield [f"{game} {board}", str(value), *times, f"{theirs.seconds / ours.seconds:.1f}"]


def walk(binary: str, limits: list[str]) -> Iterator[list[str]]:
    """One row for each published board."""
    for board, published in PUBLISHED.items():
        try:
            value, run = solve(binary, "cram", board, limits)
        except subprocess.CalledProcessError as error:
            if error.returncode != BUDGET_SPENT:
                raise
            yield [board, str(published), "not reached", "", ""]
            continue
        if value != published:
            raise SystemExit(f"cram {board}: grundy says {value}, but {published} is published")
        yield [board, str(published), "agrees", f"{run.seconds:.2f} s", f"{run.peak_bytes >> 20} MiB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", default=RACES, metavar="GAME:RxC")
    parser.add_argument("--igsolve", default="igsolve", help="the peer's binary")
    parser.add_argument("--table", action="store_true", help="walk the Cram table instead")
    parser.add_argument("--time", default="600s", help="grundy's limit for each board")
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--threads")
    args = parser.parse_args()
    limits = ["--time", args.time, "--memory", args.memory]
    limits += ["--threads", args.threads] if args.threads else []
    if args.table:
        heading = ["board", "published", "grundy", "time", "memory"]
        common.table(heading, walk(common.grundy(), limits))
        return
    if shutil.which(args.igsolve) is None:
        parser.error(f"{args.igsolve} was not found; install it, or name it with --igsolve")
    for each in args.races:
        if not re.fullmatch(r"(cram|chomp):\d+x\d+", each):
            parser.error(f"{each} is not a board such as cram:5x8 or chomp:12x13")
    heading = ["board", "value", "igsolve", "grundy", "ratio"]
    common.table(heading, race(common.grundy(), args.igsolve, args.races, limits))


if __name__ == "__main__":
    main()
