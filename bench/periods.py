"""Proves published periods from nothing, and shows time and memory as a sparse game grows."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import ROOT, grundy, run, table

CODES = ["0.16", "0.56", "0.127", "0.376", "0.354", "0.454", "0.104"]


def proofs(binary: str, codes: list[str], verify: bool) -> Iterator[list[str]]:
    published = json.loads((ROOT / "crates/grundy/tests/vectors/published.json").read_text())
    laws = {"0" + game["code"]: (game["period"], game["preperiod"]) for game in published["octal"]["games"]}
    for code in codes:
        with TemporaryDirectory() as folder:
            certificate = str(Path(folder) / "proof.json")
            proof = run([binary, "period", code, "--time", "none", "--json", "--certificate", certificate])
            found = json.loads(proof.output)
            if found["status"] != "proved" or (found["period"], found["preperiod"]) != laws[code]:
                raise SystemExit(f"{code}: {found} differs from the published period")
            check = f"{run([binary, 'verify', certificate]).seconds:.1f} s" if verify else "-"
        figures = [f"{found[field]:,}" for field in ("period", "preperiod", "computed_to")]
        yield [code, *figures, f"{proof.seconds:.2f} s", f"{proof.peak_bytes / 1e6:.0f} MB", check]


def growth(binary: str, code: str) -> Iterator[list[str]]:
    for heaps in (10**6, 10**7, 10**8):
        ours = run([binary, "period", code, "--to", str(heaps)])
        pace = f"{ours.seconds / heaps * 1e9:.0f} ns"
        yield [code, f"{heaps:,}", f"{ours.seconds:.2f} s", pace, f"{ours.peak_bytes / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", default=CODES, help="the periods to prove")
    parser.add_argument("--verify", action="store_true", help="also time the check of each certificate")
    parser.add_argument("--growth", metavar="CODE", help="run this game to 10^6, 10^7 and 10^8 heaps instead")
    arguments = parser.parse_args()
    if arguments.growth:
        table(["game", "heaps", "time", "a heap", "memory"], growth(grundy(), arguments.growth))
    else:
        heading = ["game", "period", "preperiod", "heaps needed", "time", "memory", "verify"]
        table(heading, proofs(grundy(), arguments.codes, arguments.verify))


if __name__ == "__main__":
    main()
