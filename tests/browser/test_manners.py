"""How the page treats slips, failures, small screens and readers who do not see it."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from steps import PHONE, SERVED, STATIC, VIEWS, await_turn, button, position, shown

AXE = Path(__file__).parents[2] / "crates/grundy-cli/web/node_modules/axe-core/axe.min.js"


def test_a_position_is_read_wherever_and_however_it_is_typed(visit):
    page = visit("#solve?game=kayles&position=" + quote("7 + all-but:2 10 + n -> n-1; n-2 5"))
    expect(shown(page, ".words code")).to_have_text("kayles 7 + all-but:2 10 + 'n -> n-1; n-2' 5")
    shown(page, ".winning a").first.click()
    expect(shown(page, ".verdict")).to_have_text("The player to move loses")
    shown(page, "[name=game]").fill("nim 3 4 5")
    expect(shown(page, ".words code")).to_have_text("nim 3 4 5")
    expect(shown(page, ".suggested")).to_have_count(1)
    expect(shown(page, ".explanation p").first).to_contain_text("Take 2 from the heap of 3")
    shown(page, "[name=game]").fill("21 sticks")
    expect(shown(page, ".note")).to_have_text("Whoever takes the last counter loses.")


def test_an_error_stands_by_its_field_until_that_is_mended(visit):
    page = visit("#solve?game=nin&position=3")
    expect(shown(page, "label:has([name=game]) + .error")).to_contain_text("Did you mean nim?")
    expect(shown(page, ".error")).not_to_contain_text("grundy games")
    shown(page, "[name=game]").fill("nim")
    shown(page, "[name=position]").fill("3 x")
    expect(shown(page, "label:has([name=position]) + .error mark")).to_have_text("x")
    shown(page, "[name=position]").fill("3")
    expect(shown(page, ".error")).to_have_count(0)


@STATIC
def test_tables_and_plots_are_whole_on_a_phone(visit):
    page = visit("#solve?game=wythoff&position=10^100+2*10^100", **PHONE)
    expect(shown(page, ".explanation table").first).to_contain_text("(101 digits)")
    assert shown(page, ".scroll").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
    page = visit("#explore?game=all-but:2&misere=on", **PHONE)
    expect(shown(page, ".verdict")).to_have_text("Only heaps 1 and 3 lose: proved")
    assert shown(page, ".plot img").evaluate("it => it.decode().then(() => it.naturalWidth === it.width)")
    page.get_by_role("link", name="Kayles", exact=True).tap()
    expect(shown(page, ".verdict")).to_contain_text("Period 12")
    expect(shown(page, ".verdict")).to_be_in_viewport()


def test_a_game_survives_typing_a_slip_and_a_reload(visit):
    page = visit("#play?game=nim&start=5+6+7&misere=on")
    expect(shown(page, ".ending")).to_have_text("Misère. Whoever takes the last counter loses.")
    places = shown(page, ".actions").bounding_box()
    page.get_by_label("Type a move").fill("3:1")
    page.keyboard.press("Enter")
    expect(shown(page, ".verdict")).to_have_text("Thinking…")
    assert shown(page, ".actions").bounding_box() == places
    await_turn(page, "nim 5 6 7")
    before = position(page)
    page.keyboard.type("2:1")
    page.keyboard.press("Enter")
    await_turn(page, before)
    reached = position(page)

    page.get_by_text("Set up your own game").click()
    shown(page, "[name=start]").fill("3 x")
    button(page, "Start").click()
    expect(shown(page, "label:has([name=start]) + .error")).to_be_visible()
    assert position(page) == reached
    page.reload()
    button(page, "Undo").click()
    expect(shown(page, ".words code")).to_have_text(before)


def test_drills_keep_their_address_and_score_and_take_one_click(visit):
    page = visit("#train")
    shown(page, "[name=game]").fill("hex:4")
    shown(page, "[name=seed]").fill("12")
    expect(page).to_have_url(re.compile(r"#train\?game=hex:4&seed=12$"))
    button(page, "Start the clock").dblclick()
    expect(shown(page, ".note")).to_have_text(
        re.compile("(Red|Blue) is to move. Whoever joins their two sides")
    )
    button(page, "Go first").click(click_count=2, delay=150)
    expect(button(page, "Next drill")).to_be_visible()
    points = shown(page, ".points").inner_text()
    for leave in (page.reload, lambda: page.get_by_role("link", name="Solve", exact=True).click()):
        leave()
        page.get_by_role("link", name="Train", exact=True).click()
        expect(shown(page, ".round")).to_contain_text("Drill 2 of 10")
        expect(shown(page, ".points")).to_have_text(points)


@SERVED
def test_a_request_that_fails_can_be_tried_again_and_costs_no_time(visit):
    page = visit("#play?game=nim&start=2+3")
    page.route("**/api/reply", lambda route: route.abort(), times=1)
    button(page, "Computer starts").click()
    expect(shown(page, ".verdict")).to_have_text("The game is paused")
    button(page, "Try again").click()
    expect(shown(page, ".verdict")).to_have_text("Your move")

    page = visit("#train?game=nim&seed=4")
    page.clock.install()
    page.reload()
    page.route("**/api/mark", lambda route: route.abort(), times=1)
    button(page, "Start the clock").click()
    button(page, "Go first").click()
    expect(button(page, "Try again")).to_be_visible()
    page.clock.fast_forward(120_000)
    with page.expect_response("**/api/mark") as marked:
        button(page, "Try again").click()
    assert not marked.value.json()["late"]


def test_long_work_shows_and_can_be_stopped(visit):
    page = visit("#solve?game=0.007&position=10^100")
    button(page, "Stop").click()
    expect(shown(page, ".error")).to_contain_text("Stopped")
    page.get_by_role("link", name="Wythoff", exact=True).click()
    expect(shown(page, ".verdict")).to_have_text("The player to move wins", timeout=5000)


@STATIC
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    page = visit(color_scheme=scheme)
    for view in [
        *VIEWS,
        "solve?game=nim&position=x",
        "play?game=hex:3&misere=on",
        "solve?game=chomp&position=3x4",
    ]:
        page.goto(page.url.split("#")[0] + "#" + view)
        page.reload()
        if view == "train":
            button(page, "Start the clock").click()
            button(page, "Skip").click()
        ready = {"games": ".gallery li", "train": ".reasons", "formula": ".uses", "explore": ".first table"}
        expect(shown(page, ready.get(view, ".error:visible, .cell:visible")).first).to_be_visible()
        page.evaluate(AXE.read_text())
        found = page.evaluate("axe.run()")["violations"]
        serious = [
            (it["id"], it["nodes"][0]["html"]) for it in found if it["impact"] in ("serious", "critical")
        ]
        assert serious == [], view


@SERVED
def test_the_game_field_takes_whole_questions_and_everyday_names(visit):
    page = visit("#solve?game=nim&position=3+4+5")
    for typed, meant in [
        ("subtract:1..3 10", "subtract:1..3 10"),
        ("moore:2 1 1 1", "moore:2 1 1 1"),
        ("subtract:1, 3", "subtract:1,3 3 4 5"),
        ("take 2 to 4", "subtract:2..4 3 4 5"),
        ("Matches", "nim 1 3 5 7"),
    ]:
        shown(page, "[name=position]").fill("3 4 5")
        shown(page, "[name=game]").fill(typed)
        expect(shown(page, ".words code")).to_have_text(meant)
        page.keyboard.press("Enter")
    expect(shown(page, "[name=misere]")).to_be_checked()
    shown(page, "[name=game]").fill("race to 100")
    page.keyboard.press("Enter")
    expect(shown(page, "[name=misere]")).not_to_be_checked()
    shown(page, "[name=game]").fill("subtract:")
    expect(shown(page, "label:has([name=game]) + .error")).to_be_visible()


@SERVED
def test_play_speaks_of_the_board_and_takes_a_number_as_an_amount(visit):
    page = visit("#play?game=subtract:1..10&start=12")
    page.get_by_label("Type a move").fill("3")
    page.keyboard.press("Enter")
    expect(shown(page, ".note")).to_have_text("The computer chose to take 9 from heap 1.")
    page = visit("#play?game=wythoff&start=11+9&second=on")
    expect(shown(page, ".note")).to_have_text("The computer chose to move the queen 6 left and 6 down.")
    expect(shown(page, ".rules")).to_contain_text("Move the queen")
    page.get_by_role("link", name="Solve", exact=True).click()
    page.reload()
    page.get_by_role("link", name="Play", exact=True).click()
    expect(shown(page, ".words code")).to_have_text("wythoff 5 3")
    expect(shown(visit("#play?game=fibonacci&start=20+4"), ".caption")).to_contain_text("At most 4")
    expect(button(visit("#play?game=hex:3"), "c2: empty")).to_have_text("c2")


def test_a_set_is_the_same_on_every_host_and_survives_a_slip(visit):
    page = visit("#train?game=kayles&seed=5")
    button(page, "Start the clock").click()
    button(page, "Skip").click()
    shown(page, "[name=seed]").fill("55")
    shown(page, "[name=seed]").fill("5")
    button(page, "Go on").click()
    expect(shown(page, ".round")).to_contain_text("Drill 2 of 10")
    expect(shown(page, ".words code")).to_have_text("kayles 5 1")
