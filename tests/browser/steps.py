"""What the tests of the page share."""

import re
from functools import reduce
from operator import xor

import pytest
from playwright.sync_api import expect

SERVED = pytest.mark.parametrize("address", ["served"], indirect=True)
STATIC = pytest.mark.parametrize("address", ["static"], indirect=True)
VIEWS = ["games", "solve", "play", "train", "explore", "formula"]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def shown(page, selector):
    return page.locator("section:not([hidden])").locator(selector)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def position(page):
    return shown(page, ".words code").inner_text()


def await_turn(page, before):
    """Waits until the position has changed and the computer has replied. Says whether play goes on."""
    expect(shown(page, ".words code")).not_to_have_text(before)
    expect(shown(page, ".verdict")).to_have_text(re.compile("Your move|win"))
    return shown(page, ".verdict").inner_text() == "Your move"


def nim_move(page):
    """The counter to click to balance the heaps, worked out here."""
    heaps = [int(word) for word in position(page).split()[1:]]
    total = reduce(xor, heaps)
    index = next(at for at, heap in enumerate(heaps) if heap ^ total < heap)
    return button(page, f"heap {index + 1}, counter {(heaps[index] ^ total) + 1}")
