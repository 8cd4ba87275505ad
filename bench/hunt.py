"""Looks for laws in families of games that have open cases.

With `--write`, the certificates go to `docs/gallery/`, and the tables of `docs/gallery.md` are written anew.
"""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from common import ROOT, grundy
from formulas import Result, find

Game = dict[str, Any]
GALLERY = ROOT / "docs/gallery"
# The largest certificate that is kept, in bytes.
MAX_KEPT = 40_000
NAMES = "abcdefgh"
ROOK = "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b"


def game(name: str, rules: str, *, misere: bool = False, where: str | None = None) -> Game:
    return {"id": name + "-misere" * misere, "rules": rules, "misere": misere, "where": where}


def heaps(count: int, subsets: Iterable[Sequence[int]], least: int | None) -> str:
    """Rules that take at least `least` from each heap of one subset; or, with no `least`, just 1 from each."""

    def clause(subset: Sequence[int]) -> str:
        chosen = [NAMES[at] for at in subset]
        amount = {name: "1" if least is None else f"{name}1" for name in chosen}
        result = ",".join(f"{name}-{amount[name]}" if name in chosen else name for name in NAMES[:count])
        loops = [f" for {name}1 in {least}..{name}" for name in chosen if least is not None]
        return f"({result})" + "".join(loops) + f" if {'+'.join(amount.values())} > 0" * (least == 0)

    return f"({','.join(NAMES[:count])}) -> " + "; ".join(map(clause, subsets))


def exact() -> Iterator[Game]:
    for n, k in [(3, 2), (4, 2), (4, 3), (5, 2), (5, 3), (5, 4), (6, 2)]:
        for misere in (False, True):
            yield game(f"exact-{n}-{k}", heaps(n, combinations(range(n), k), 1), misere=misere)


def slow() -> Iterator[Game]:
    for n, k in [(3, 2), (4, 2), (4, 3), (5, 2), (5, 4)]:
        for misere in (False, True):
            yield game(f"slow-exact-{n}-{k}", heaps(n, combinations(range(n), k), None), misere=misere)
        subsets = [subset for size in range(1, k + 1) for subset in combinations(range(n), size)]
        yield game(f"slow-moore-{n}-{k}", heaps(n, subsets, None))


def circular() -> Iterator[Game]:
    for n, k in [(4, 2), (5, 2), (5, 3), (6, 2), (6, 3)]:
        arcs = [[(start + step) % n for step in range(k)] for start in range(n)]
        for misere in (False, True):
            yield game(f"circular-{n}-{k}", heaps(n, arcs, 0), misere=misere)


def moore() -> Iterator[Game]:
    for n, k in [(3, 2), (4, 2), (4, 3), (5, 2)]:
        for misere in (False, True):
            yield game(f"moore-{n}-{k}", heaps(n, combinations(range(n), k), 0), misere=misere)


def chocolate() -> Iterator[Game]:
    for k in range(1, 8):
        rules = f"(x,y,z) -> (u,min(y,(u+z)/{k}),z) for u in 0..x-1; (x,v,z) for v in 0..y-1; "
        yield game(f"roof-{k}", rules + f"(x,min(y,(x+w)/{k}),w) for w in 0..z-1", where=f"y <= (x+z)/{k}")
        rules = "(x,y,z) -> (u,y,z) for u in 0..x-1; (x,v,z) for v in 0..y-1; "
        yield game(f"step-{k}", rules + f"(x,min(y,w/{k}),w) for w in 0..z-1", where=f"y <= z/{k}")


def wythoff() -> Iterator[Game]:
    for t in (2, 3):
        near = f"{ROOK}; (a-k,b-l) for k in 1..a for l in max(1,k-{t - 1})..k+{t - 1}"
        yield game(f"near-diagonal-{t}", near, misere=True)
    for m in (2, 3, 4):
        yield game(f"short-diagonal-{m}", f"{ROOK}; (a-k,b-k) for k in 1..{m}")
        yield game(f"long-diagonal-{m}", f"{ROOK}; (a-k,b-k) for k in {m}..min(a,b)")
        yield game(f"diagonal-step-{m}", f"{ROOK}; (a-k,b-k) for k in {m}..min(a,b) step {m}")
        yield game(f"slopes-1-{m}", f"{ROOK}; (a-k,b-{m}*k) for k in 1..a; (a-{m}*k,b-k) for k in 1..b")
    for p, q in [(1, 2), (1, 3), (2, 3)]:
        yield game(f"leap-{p}-{q}", f"{ROOK}; (a-k,b-k) for k in 1..min(a,b); (a-{p},b-{q}); (a-{q},b-{p})")


def vectors() -> Iterator[Game]:
    for moves in [
        "21 13",
        "12 21",
        "10 01 11",
        "12 21 11",
        "12 23 31",
        "03 20 11",
        "12 34 21",
        "01 20 32 22",
    ]:
        clauses = "; ".join(f"(a-{move[0]},b-{move[1]})" for move in moves.split())
        yield game("vectors-" + moves.replace(" ", "-"), "(a,b) -> " + clauses.replace("-0", ""))


def marks() -> Iterator[Game]:
    cases = [
        ("1", "2"),
        ("1", "3"),
        ("1", "23"),
        ("1", "24"),
        ("2", "2"),
        ("2", "3"),
        ("2", "24"),
        ("4", "2"),
    ]
    for amounts, divisors in [*cases, ("12", "2"), ("12", "3"), ("13", "2"), ("123", "4")]:
        clauses = [f"n-{amount}" for amount in amounts] + [f"n/{d} if n > 0 and n%{d} == 0" for d in divisors]
        yield game(f"imark-{amounts}-by-{divisors}", "n -> " + "; ".join(clauses))


FAMILIES = {
    "Exact Nim": exact,
    "Slow Nim": slow,
    "Circular Nim": circular,
    "Moore's Nim": moore,
    "Chocolate bars": chocolate,
    "Wythoff's game": wythoff,
    "Vector subtraction": vectors,
    "i-Mark": marks,
}


def section(results: list[Result], kept: set[str]) -> str:
    """The table of a family, and what is left of it."""
    lines = ["| game | it is lost when | automaton |", "| --- | --- | --- |"] * bool(kept)
    for result in results:
        name, _, _, size, formula = result.row()
        if name in kept:
            lines.append(f"| [{name}](gallery/{name}.json) | {formula or 'the automaton accepts'} | {size} |")
    rest = [result for result in results if result.game["id"] not in kept]
    for label, is_proved in [("Proved, but too large to keep here", True), ("Not proved", False)]:
        if names := [it.game["id"] for it in rest if (it.law["status"] == "proved") == is_proved]:
            lines += ["", f"{label}: {', '.join(names)}."]
    return "\n".join(lines).strip() + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=15, help="seconds for each game")
    parser.add_argument("--only", default="", metavar="REGEX", help="take the families whose titles match")
    parser.add_argument("--jobs", type=int, default=1, help="games at a time")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    binary, page = grundy(), GALLERY.with_suffix(".md")
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:

        def work(game: Game) -> Result:
            return find(binary, game, arguments.time, ["--certificate", f"{scratch}/{game['id']}.json"])

        for title, family in FAMILIES.items():
            if not re.search(arguments.only, title):
                continue
            results = list(pool.map(work, family()))
            files = [Path(scratch, f"{result.game['id']}.json") for result in results]
            files = [file for file in files if file.exists() and file.stat().st_size <= MAX_KEPT]
            text = section(results, {file.stem for file in files})
            print(f"## {title}\n\n{text}", flush=True)
            if arguments.write:
                for file in files:
                    (GALLERY / file.name).write_bytes(file.read_bytes())
                # A section is its title, a paragraph that defines the family, and then what is written here.
                old = re.search(rf"## {title}\n\n.*?\n\n(.*?)(\n## |\Z)", page.read_text(), re.DOTALL)
                if old is None:
                    raise SystemExit(f"{page} has no section on {title}")
                page.write_text(old.string[: old.start(1)] + text + old.string[old.end(1) :])


if __name__ == "__main__":
    main()
