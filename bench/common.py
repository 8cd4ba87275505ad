"""What the benchmarks share: the release binary, timing, and Markdown tables."""

import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parent.parent


def grundy() -> str:
    """The binary that GRUNDY names, or else a fresh release build."""
    if named := os.environ.get("GRUNDY"):
        return named
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return str(ROOT / "target" / "release" / "grundy")


@dataclass(frozen=True)
class Run:
    """One finished process."""

    seconds: float
    peak_bytes: int
    output: bytes


def run(command: Sequence[str], *, repeats: int = 1) -> Run:
    """The fastest of some runs of a command that must succeed, timed by the wall clock."""
    runs = []
    for _ in range(repeats):
        with TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, env={**os.environ, "LC_ALL": "C"})
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                raise subprocess.CalledProcessError(process.returncode, command)
            output.seek(0)
            runs.append(Run(seconds, usage.ru_maxrss * 1024, output.read()))
    return min(runs, key=lambda each: each.seconds)


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(heading) + " |")
    print("|" + " --- |" * len(heading))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
