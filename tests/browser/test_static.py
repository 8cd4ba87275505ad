"""What is particular to the page that needs no server."""

import gzip
import json
import os
import shutil
import urllib.error
import urllib.request
from pathlib import Path

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from steps import STATIC, button, shown

VECTORS = Path(__file__).parents[2] / "crates/grundy/tests/vectors"
ASK = """async ([route, request]) => {
  const { send } = await import("./transport.js");
  return JSON.parse(await send(route, JSON.stringify(request), new AbortController().signal));
}"""


def test_the_whole_page_is_small():
    files = Path(os.environ["GRUNDY_PAGE"]).iterdir()
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) <= 1_500_000


@STATIC
def test_it_works_offline_even_after_a_stop_and_a_reload(visit):
    page = visit("#solve?game=0.007&position=10^100")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.context.set_offline(True)
    button(page, "Stop").click()
    page.get_by_role("link", name="Formula", exact=True).click()
    expect(shown(page, ".verdict")).to_contain_text("Proved")
    page.reload()
    expect(shown(page, ".verdict")).to_contain_text("Proved")


def post(address, route, request):
    try:
        with urllib.request.urlopen(f"{address}api/{route}", json.dumps(request).encode()) as response:
            return json.load(response)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


@STATIC
def test_its_answers_are_those_of_the_native_build(visit, served):
    """A word has 32 bits in the browser, so numbers around 2^32 matter most."""
    page, requests, limited = visit("#games"), [], []
    for game in post(served, "games", {}):
        *_, word, rest = (
            game["example"].split("'") if "'" in game["example"] else game["example"].split(" ", 1)
        )
        requests += [
            ("solve", {"game": word, "position": rest, "misere": misere}) for misere in (False, True)
        ]
    heaps = [
        "nim",
        "kayles",
        "0.156",
        "lasker",
        "all-but:2,3,4",
        "subtract:1,4,9",
        "subtract:3..2^32+5",
        "fibonacci",
    ]
    heaps += [
        "wythoff",
        "moore:2",
        "staircase",
        "welter",
        "euclid",
        "pilesize:n/2",
        "coins:1-3",
        "n -> n-1; n-3; n-4",
    ]
    for game in heaps:
        for size in (2**31 + 1, 2**32 + 7, 2**33 + 12, 2**64 + 3):
            position = [str(size)] + ([] if game == "fibonacci" else [str(size // 3)])
            requests.append(("solve", {"game": game, "position": position, "moves": 2}))
    requests += [("period", {"game": code, "to": 40_000}) for code in ("0.6", "0.16", "0.356", "0.163")]
    requests += [("values", {"game": game, "from": 2**32 - 2, "to": 2**32 + 2}) for game in heaps[:7]]
    requests += [("formula", {"game": "wythoff"}), ("form", {"game": "grundy", "position": [22]})]
    too_hard = {(game, True) for game in ("0.137", "officers", "grundy")}
    for route, request in (it for it in requests if (it[1]["game"], it[1].get("misere")) not in too_hard):
        answers = [page.evaluate(ASK, [route, request]), post(served, route, request)]
        if all(answer.get("error", {}).get("kind", "input") == "input" for answer in answers):
            assert answers[0] == answers[1], request
        else:
            limited.append(request)
    assert len(limited) < 10, limited


def test_it_solves_and_plays_in_firefox(static, tmp_path):
    binary = shutil.which(os.environ.get("FIREFOX", "firefox-esr")) or shutil.which("firefox")
    firefox = Marionette(bin=binary, headless=True, workspace=str(tmp_path), gecko_log=str(tmp_path / "log"))
    firefox.start_session()

    def await_verdict(text):
        verdict = "section:not([hidden]) .verdict"
        Wait(firefox, timeout=60).until(
            lambda _: text in firefox.find_element(By.CSS_SELECTOR, verdict).text, message=text
        )

    try:
        for fragment, text in [("formula", "Proved"), ("explore", "Period 12"), ("solve", "wins")]:
            firefox.navigate(f"{static}?{fragment}#{fragment}")
            await_verdict(text)
        firefox.navigate(f"{static}#play?game=nim&start=3")
        await_verdict("Your move")
        firefox.find_element(By.CSS_SELECTOR, "#view-play .cell").click()
        await_verdict("You win!")
    finally:
        firefox.quit(in_app=False)
