"""Times single commands: quotients, counts and nimber products."""

import shlex

from common import grundy, run, table

FAR_HEAPS = " ".join(f"10^18+{offset * offset}" for offset in range(50))
TASKS = {
    "the misère quotient of 0.07 to heap 33, of order 638": "quotient 0.07 --to 33",
    "misère Kayles on fifty heaps near 10^18, with winning moves": f"solve kayles {FAR_HEAPS} --misere",
    "`count`: 10^12 Nim heaps of 1 to 10^18, modulo 10^9": "count nim --heaps 10^12 --from 1 --to 10^18 --mod 10^9",
    "`count`: 10^12 unordered heaps of 1 to 10^5 in `subtract:squares`, modulo 10^9": (
        "count subtract:squares --heaps 10^12 --from 1 --to 10^5 --unordered --mod 10^9"
    ),
    "`calc`: the nim product of two numbers of 100,000 digits": "calc '[10^99999] * [3^209590]'",
}

if __name__ == "__main__":
    binary = grundy()
    timed = ((task, run([binary, *shlex.split(line)], repeats=3)) for task, line in TASKS.items())
    table(["task", "time"], ([task, f"{done.seconds:.3f} s"] for task, done in timed))
