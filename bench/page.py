"""Times the static page's solver beside the native build on one thread, and gives the page's size.

It needs Chromium and the Python package playwright. GRUNDY_PAGE names a page that is already built.
"""

import gzip
import json
import os
import shutil
import subprocess
import threading
import time
import urllib.request
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from common import ROOT, grundy, table
from playwright.sync_api import Page, sync_playwright

WYTHOFF = "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..min(a,b)"
QUESTIONS: dict[str, tuple[str, dict[str, object]]] = {
    "Kayles at 10^100, explained": ("solve", {"game": "kayles", "position": "10^100", "explain": True}),
    "the law of Wythoff's game, from rules": ("formula", {"game": WYTHOFF}),
    "Officers to heap 100,000": ("period", {"game": "0.6", "to": 100_000}),
    "the value of Cram 5x6": ("solve", {"game": "cram", "position": "5x6", "value": True}),
    "take a square, as rules, at 10^5": (
        "solve",
        {"game": "n -> n-k*k for k in 1..isqrt(n); n/3 if n > 0", "position": 10**5, "value": True},
    ),
}
TIMED = """async ([route, request]) => {
  const { send } = await import("./transport.js");
  const started = performance.now();
  const answer = await send(route, JSON.stringify(request), new AbortController().signal);
  return [(performance.now() - started) / 1000, answer];
}"""


def rows(page: Page, server: str) -> Iterator[list[str]]:
    for name, (route, request) in QUESTIONS.items():
        native, static = [], []
        for _ in range(3):
            started = time.perf_counter()
            with urllib.request.urlopen(f"{server}api/{route}", json.dumps(request).encode()) as response:
                expected = json.load(response)
            native.append(time.perf_counter() - started)
            seconds, answer = page.evaluate(TIMED, [route, request])
            static.append(seconds)
            if json.loads(answer) != expected:
                raise SystemExit(f"{name}: the answers differ")
        yield [name, f"{min(native):.3f} s", f"{min(static):.3f} s"]


def main() -> None:
    if "GRUNDY_PAGE" not in os.environ:
        subprocess.run([ROOT / "scripts/build-page"], check=True)
    folder = Path(os.environ.get("GRUNDY_PAGE", ROOT / "target/page"))
    size = sum(len(gzip.compress(path.read_bytes())) for path in folder.iterdir())
    print(f"The page takes {size / 1e6:.2f} MB with gzip.\n")
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host,
        subprocess.Popen([grundy(), "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            assert server.stdout is not None
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/#games")
            table(["question", "native", "in Chromium"], rows(page, server.stdout.readline().split()[1]))
        finally:
            server.kill()
            host.shutdown()


if __name__ == "__main__":
    main()
