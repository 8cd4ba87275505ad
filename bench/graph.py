"""Times graphs of a million vertices and ten million edges, and Hackenbush on a million edges."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import grundy, run, table

VERTICES, EDGES = 1_000_000, 10_000_000


def edges(upward: float) -> Iterator[tuple[int, int]]:
    """Random edges in random order. They lead down, but for a share that may close cycles."""
    rng = random.Random(1)
    for _ in range(EDGES):
        a = rng.randrange(2, VERTICES + 1)
        b = 1 + int(rng.random() * (a - 1))
        yield (b, a) if rng.random() < upward else (a, b)


def necklace() -> Iterator[str]:
    """One long cycle with a twig on it here and there: every cut leaves two long chains."""
    rng = random.Random(1)
    for at in range(VERTICES):
        yield f"{at} {(at + 1) % VERTICES}\n"
        if rng.random() < 0.1:
            yield f"{at} {VERTICES + at}\n"


def write(path: Path, lines: Iterable[str], heading: str = "") -> None:
    with path.open("w") as file:
        file.write(heading)
        file.writelines(lines)


def row(name: str, command: list[str]) -> tuple[list[str], bytes]:
    timed = run(command, repeats=2)
    return [name, f"{timed.seconds:.1f} s", f"{timed.peak_bytes / 2**20:.0f} MiB"], timed.output


def graph_rows(binary: str, name: str, path: Path) -> Iterator[list[str]]:
    command = [binary, "values", f"graph:{path}"]
    outcomes_row, outcomes = row(f"{name}: outcomes", [*command, "--outcomes"])
    values_row, values = row(f"{name}: values", command)
    # Two independent methods must find the same losing vertices.
    if outcomes.count(b" P\n") != values.count(b" 0\n"):
        raise SystemExit("the outcomes and the values disagree")
    yield from (outcomes_row, values_row)


def rows(binary: str, path: Path) -> Iterator[list[str]]:
    write(path, (f"{a} {b}\n" for a, b in edges(0)), f"{VERTICES} {EDGES}\n")
    yield from graph_rows(binary, "numbers, no cycles", path)
    write(path, (f"{a} {b}\n" for a, b in edges(0.001)), f"{VERTICES} {EDGES}\n")
    yield from graph_rows(binary, "numbers, cycles", path)
    write(path, (f"v{a},v{b}\n" for a, b in edges(0.001)), "from,to\n")
    yield from graph_rows(binary, "names in CSV, cycles", path)
    write(path, necklace())
    # The drawing alone has the value 0. Beside a Nim heap, every cut must be tried.
    command = [binary, "solve", f"hackenbush:{path}", "0", "+", "nim", "1", "--json"]
    timed, output = row("Hackenbush: value and all winning cuts", command)
    if json.loads(output)["winning_count"] is None:
        raise SystemExit("the cuts were not counted")
    yield timed


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        table(["task", "time", "memory"], rows(grundy(), Path(folder) / "edges.txt"))
