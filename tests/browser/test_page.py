import re
from functools import reduce
from operator import xor

import pytest
from playwright.sync_api import expect
from steps import PHONE, SERVED, STATIC, VIEWS, await_turn, button, nim_move, position, shown


def test_the_calculator_answers_explains_and_points_at_errors(visit):
    page = visit()
    expect(shown(page, ".verdict")).to_have_text("The player to move wins")
    expect(shown(page, ".explanation .marked").first).to_be_visible()
    shown(page, ".winning a").click()
    expect(shown(page, ".verdict")).to_have_text("The player to move loses")
    expect(shown(page, "[name=position]")).to_have_value("1 4 5")

    shown(page, "[name=position]").fill("3 <b>4</b>")
    expect(shown(page, ".error pre")).to_have_text("nim 3 <b>4</b>")
    expect(shown(page, ".error mark")).to_contain_text("<")
    expect(shown(page, ".result")).to_be_hidden()

    shown(page, "[name=position]").fill("1 1")
    shown(page, "[name=misere]").check()
    expect(shown(page, ".words")).to_have_text("nim 1 1")
    expect(shown(page, ".verdict")).to_have_text("The player to move wins")
    shared = visit("#" + page.url.split("#")[1])
    expect(shown(shared, "[name=misere]")).to_be_checked()
    expect(shown(shared, ".words")).to_have_text("nim 1 1")


def test_a_whole_game_of_nim_is_won_by_clicking(visit):
    page = visit("#play?game=nim&start=2+3+4")
    expect(shown(page, ".verdict")).to_have_text("Your move")
    goes_on = True
    while goes_on:
        before = position(page)
        nim_move(page).click()
        goes_on = await_turn(page, before)
    expect(shown(page, ".verdict")).to_have_text("You win!")


def test_a_slip_loses_and_can_be_undone_and_the_address_holds_the_game(visit):
    page = visit("#play?game=nim&start=1+2")
    button(page, "heap 1, counter 1").click()
    expect(shown(page, ".verdict")).to_have_text("The computer wins")
    button(page, "Undo").click()
    expect(shown(page, ".words code")).to_have_text("nim 1 2")
    button(page, "Why?").click()
    expect(shown(page, ".reasons h2")).to_have_text("With perfect play, you win")
    page.get_by_label("Type a move").fill("2:3")
    page.keyboard.press("Enter")
    expect(shown(page, ".error")).to_contain_text("Heap 2 has only 2")
    page.get_by_label("Type a move").fill("2:1")
    page.keyboard.press("Enter")
    await_turn(page, "nim 1 2")
    reached = position(page)
    expect(shown(visit("#" + page.url.split("#")[1]), ".words code")).to_have_text(reached)
    for view in ("Solve", "Play"):
        page.get_by_role("link", name=view, exact=True).click()
    expect(page.locator("#view-play .words code")).to_have_text(reached)


@SERVED
def test_the_pin_that_is_clicked_is_the_one_that_falls(visit):
    page = visit("#play?game=kayles&start=8")
    button(page, "heap 1, counter 7").click()
    with page.expect_response("**/api/move") as moved:
        shown(page, ".confirm").click()
    assert moved.value.json()["to"] == ["6", "1"]


@pytest.mark.parametrize(
    "setup",
    [
        "game=wythoff&start=4+6",
        "game=plainim&start=110+011",
        "game=cram&start=2x5",
        "game=chomp&start=2x3",
        "game=hex:3",
        "game=kayles&start=5",
        "game=grundy&start=6",
        "game=nim&start=2+2&misere=on&second=on",
    ],
)
def test_following_the_hints_wins_on_every_board(visit, setup):
    page = visit(f"#play?{setup}", **PHONE)
    goes_on = await_turn(page, "nothing")
    while goes_on:
        before = position(page)
        button(page, "Hint").tap()
        expect(shown(page, ".note")).to_contain_text("You can win")
        for cell in shown(page, ".suggested").element_handles():
            cell.tap()
        if shown(page, ".confirm").is_visible():
            shown(page, ".confirm").tap()
        goes_on = await_turn(page, before)
    expect(shown(page, ".verdict")).to_have_text("You win!")


def test_a_game_is_played_by_keyboard_alone(visit):
    page = visit("#play?game=nim&start=1+2")
    expect(shown(page, ".verdict")).to_have_text("Your move")
    for _ in range(40):
        if not page.evaluate("document.activeElement.matches('.cell')"):
            page.keyboard.press("Tab")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    await_turn(page, "nim 1 2")
    page.keyboard.press("Space")
    expect(shown(page, ".verdict")).to_have_text("You win!")


def test_the_trainer_marks_explains_times_out_and_scores(visit):
    page = visit("#train?seed=4")
    page.clock.install()
    page.reload()
    button(page, "Start the clock").click()
    for number in range(1, 11):
        expect(shown(page, ".round")).to_contain_text(f"Drill {number} of 10")
        is_won = reduce(xor, map(int, position(page).split()[1:])) != 0
        if number == 3:
            button(page, "Go second" if is_won else "Go first").click()
        elif number == 4:
            page.clock.fast_forward(60_000)
        elif number % 2:
            button(page, "Go first" if is_won else "Go second").click()
        else:
            nim_move(page).click()
        expect(shown(page, ".verdict")).to_contain_text({3: "Missed", 4: "Time is up"}.get(number, "Right!"))
        expect(shown(page, ".reasons")).to_be_visible(visible=number in (3, 4))
        page.keyboard.press("Enter")
    expect(shown(page, ".verdict")).to_contain_text("8 of 10 right")


def test_the_explorer_plots_keeps_proved_apart_from_observed_and_shows_errors(visit):
    page = visit("#explore")
    expect(shown(page, ".verdict")).to_have_text("Period 12, from heap 71: proved")
    page.wait_for_selector(".plot img")
    assert shown(page, ".plot img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    shown(page, "textarea").fill("n -> n-1; n-2 if n % 3 == 0")
    expect(shown(page, ".verdict")).to_contain_text("only observed")
    shown(page, "textarea").fill("n -> n - q")
    expect(shown(page, ".error mark")).to_have_text("q")
    page.get_by_role("link", name="Wythoff", exact=True).click()
    expect(shown(page, ".plot img")).to_have_attribute("src", re.compile("pairs%20of%20heaps"))
    expect(shown(page, ".error")).to_be_hidden()


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_fits_a_phone_in_light_and_dark(visit, view):
    page = visit(f"#{view}", color_scheme="dark", **PHONE)
    expect(shown(page, "h2").first).not_to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def brightness():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    assert brightness() < 60
    button(page, "Switch between light and dark").tap()
    assert brightness() > 200
    page.reload()
    assert brightness() > 200


def test_a_law_is_found_drawn_tried_and_taken_away(visit):
    page = visit("#formula")
    expect(shown(page, ".verdict")).to_contain_text("Proved")
    expect(shown(page, ".law pre")).to_have_text("n % 7 in [0, 2]")
    assert shown(page, ".lost").all_inner_texts() == [str(n) for n in range(100) if n % 7 in (0, 2)]
    shown(page, ".trial input").fill("7*10^40+2")
    button(page, "Who wins?").click()
    expect(shown(page, "output")).to_have_text("The player to move loses.")
    button(page, "Python").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save law.py").click()
    module = {}
    exec(download.value.path().read_text(), module)
    assert module["losing"](9) and not module["losing"](10)
    button(page, "Certificate").click()
    expect(shown(page, ".file pre")).to_contain_text("grundy-certificate")
    shown(page, "textarea").fill("n -> n-d for d in divisors(n) if d < n")
    expect(shown(page, ".verdict")).to_contain_text("Only observed")
    expect(button(page, "Certificate")).to_have_count(0)


@STATIC
def test_every_link_of_the_gallery_leads_to_an_answer(visit):
    page = visit("#games")
    shown(page, "input").fill("21 sticks")
    expect(shown(page, ".gallery li:visible")).to_have_count(1)
    links = shown(page, "a").evaluate_all("links => links.map(link => link.href)")
    assert len(links) > 50
    for link in links:
        page.goto(link)
        page.reload()
        if "#train" in link:
            button(page, "Start the clock").click()
        expect(shown(page, ".verdict")).to_have_text(
            re.compile("Your move|wins|loses|first or second|Proved")
        )
        assert not re.search(
            r"--[a-z]|grundy (serve|games|solve)|terminal", page.locator("main").inner_text()
        )
