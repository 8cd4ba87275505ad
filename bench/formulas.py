"""Looks for the law of each game in a list, and reports how many are proved, and how soon.

The list is JSON lines, or one JSON array, of objects with `id` and `rules`, and perhaps `misere` and `where`. Any
`losing`, `winning` and `values` of a proved game must agree with `grundy solve`. The default list has 58 games from the
literature. For the SynMS suite, give its games in this form, with `--time 10 --quiet`.
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ROOT, grundy, run, table

GAMES = ROOT / "crates/grundy/tests/vectors/formulas.jsonl"


@dataclass(frozen=True)
class Result:
    """What came of one game."""

    game: dict[str, Any]
    law: dict[str, Any]
    seconds: float

    def row(self) -> list[str]:
        automaton = self.law.get("automaton")
        size = f"{automaton['states']} in {automaton['numeration']}" if automaton else ""
        said = f"`{self.law['formula']}`" if self.law.get("formula") else self.law.get("obstacle") or ""
        return [self.game["id"], self.law["status"], f"{self.seconds:.2f} s", size, said.replace("|", "\\|")]


def read(path: Path) -> list[dict[str, Any]]:
    text = path.read_text()
    return (
        list(json.loads(text)) if text.startswith("[") else [json.loads(line) for line in text.splitlines()]
    )


def find(binary: str, game: dict[str, Any], seconds: float, more: list[str]) -> Result:
    command = [binary, "formula", game["rules"], "--json", "--time", str(seconds), *more]
    command += ["--misere"] * bool(game.get("misere")) + ["--where", game.get("where")] * bool(
        game.get("where")
    )
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=seconds + 10)
    law = (
        json.loads(done.stdout)
        if done.stdout
        else {"status": "refused", "obstacle": done.stderr.split("\n")[0]}
    )
    return Result(game, law, time.perf_counter() - started)


def check(binary: str, game: dict[str, Any]) -> None:
    """Holds `solve` against the game's large positions."""

    def solve(state: str, *more: str) -> dict[str, Any]:
        play = ["--misere"] * bool(game.get("misere"))
        return dict(json.loads(run([binary, "solve", game["rules"], state, "--json", *play, *more]).output))

    for field, outcome in [("losing", "P"), ("winning", "N")]:
        for state in game.get(field, []):
            if solve(state)["outcome"] != outcome:
                raise SystemExit(f"{game['id']}: {state} is not {field}")
    for state, value in game.get("values", {}).items():
        if solve(state, "--value")["value"] != str(value):
            raise SystemExit(f"{game['id']}: {state} does not have the value {value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="?", type=Path, default=GAMES)
    parser.add_argument("--time", type=float, default=20, help="seconds for each game")
    parser.add_argument("--only", default="", metavar="REGEX", help="take the games whose ids match")
    parser.add_argument("--jobs", type=int, default=1, help="games at a time")
    parser.add_argument("--values", action="store_true", help="look for laws of the values")
    parser.add_argument("--quiet", action="store_true", help="list only the games that are not proved")
    arguments = parser.parse_args()
    binary, results = grundy(), []
    games = [game for game in read(arguments.games) if re.search(arguments.only, game["id"])]

    def work(game: dict[str, Any]) -> Result:
        result = find(binary, game, arguments.time, ["--values"] * arguments.values)
        if result.law["status"] == "proved" and not arguments.values:
            check(binary, game)
        results.append(result)
        return result

    with ThreadPoolExecutor(arguments.jobs) as pool:
        shown = (it for it in pool.map(work, games) if not arguments.quiet or it.law["status"] != "proved")
        table(["game", "status", "time", "automaton", "formula or obstacle"], map(Result.row, shown))
    proved = [result for result in results if result.law["status"] == "proved"]
    formulas = sum(bool(result.law["formula"]) for result in proved)
    median = statistics.median(result.seconds for result in proved) if proved else 0
    print(f"\n{len(proved)} of {len(games)} proved, {formulas} with a formula, in a median of {median:.3f} s")


if __name__ == "__main__":
    main()
