"""Times sweeps: all three-digit codes, and a sample of them beside a two-process loop over ogsolve.

With --estimate, it measures a sample of the four-digit codes instead, and extrapolates to heap 10^8.
The variable OGSOLVE names another binary than the one on the path.
"""

import argparse
import json
import math
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import grundy, run, table

LAST = 100_000
SAMPLE = [f"0.{code:03o}" for code in range(8, 512, 17)]
FOUR_DIGITS, FAR = 8**4, 10**8


def sweep(binary: str, games: list[str]) -> list[str]:
    with TemporaryDirectory() as folder:
        done = run([binary, "sweep", *games, "--to", str(LAST), "--out", str(Path(folder) / "out"), "--json"])
    totals = json.loads(done.output)
    return [f"grundy sweep, {totals['proved']} proved", str(totals["games"]), f"{done.seconds:.1f} s"]


def race(binary: str) -> Iterator[list[str]]:
    yield sweep(binary, ["0.???"])
    yield sweep(binary, SAMPLE)
    peer = os.environ.get("OGSOLVE", "ogsolve")
    for method in ("naive", "rc2s"):
        started = time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(run, ([peer, code, "-n", str(LAST), "-m", method] for code in SAMPLE)))
        yield [f"ogsolve -m {method}", str(len(SAMPLE)), f"{time.perf_counter() - started:.1f} s"]


def cost(binary: str, near: int, code: str) -> tuple[str, float]:
    """How the time of one game grows from heap near / 4 to near, and its seconds to the far heap at that rate."""
    command = [binary, "period", code, "--threads", "1", "--json", "--to"]
    short, long = run([*command, str(near // 4)]), run([*command, str(near)])
    if json.loads(long.output)["status"] == "proved":
        return "period proved", long.seconds
    if math.log(long.seconds / short.seconds, 4) < 1.5:
        return "linear", long.seconds * FAR / near
    return "quadratic", long.seconds * (FAR / near) ** 2


def estimate(binary: str) -> Iterator[list[str]]:
    codes = [f"0.{code:04o}" for code in range(30, FOUR_DIGITS, 61)]
    with ThreadPoolExecutor(2) as pool:
        costs = list(pool.map(partial(cost, binary, 200_000), codes))
    for kind in ("period proved", "linear", "quadratic"):
        seconds = [each for found, each in costs if found == kind]
        hours = sum(seconds) * FOUR_DIGITS / len(codes) / 3600
        yield [kind, f"{len(seconds)} of {len(codes)}", f"{hours:,.2f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--estimate", action="store_true")
    if parser.parse_args().estimate:
        table(["growth", "sample", "core-hours for all"], estimate(grundy()))
    else:
        table(["program", "codes", "time"], race(grundy()))
