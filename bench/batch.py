"""Times `grundy batch nim` against `wc -w` on lines of three 18-digit heaps."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import grundy, run, table


def rows(binary: str, path: Path) -> Iterator[list[str]]:
    rng = random.Random(1)
    lines, losses = 1_000_000, 0
    with path.open("w") as file:
        for _ in range(lines):
            a, b, c = (rng.randrange(10**17, 10**18) for _ in range(3))
            if rng.random() < 0.5 and 10**17 <= a ^ b < 10**18:
                c = a ^ b
            losses += a ^ b == c
            file.write(f"{a} {b} {c}\n")
    peer = run(["wc", "-w", str(path)], repeats=5)
    ours = run([binary, "batch", "nim", str(path)], repeats=5)
    if (ours.output.count(b"\n"), ours.output.count(b"Second")) != (lines, losses):
        raise SystemExit("the answers are wrong")
    yield [
        f"{lines:,}",
        f"{peer.seconds:.3f} s",
        f"{ours.seconds:.3f} s",
        f"{ours.seconds / peer.seconds:.2f}",
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        table(["lines", "wc -w", "grundy", "ratio"], rows(grundy(), Path(folder) / "heaps.txt"))
