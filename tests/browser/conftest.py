import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def served():
    with subprocess.Popen(
        [os.environ["GRUNDY"], "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().split()[1]
        server.kill()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def static():
    """The static page, below the root of a plain file host."""
    page = Path(os.environ["GRUNDY_PAGE"])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=page.parent)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/{page.name}/"
        host.shutdown()


@pytest.fixture(params=["served", "static"])
def address(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    # With none of these, Playwright uses the one that it has downloaded.
    return playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, names)), None))


@pytest.fixture
def visit(browser, address):
    """Opens a page. The test fails if any page throws, or asks for anything from elsewhere."""
    faults, contexts = [], []

    def open_page(fragment="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        own = (address, "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
