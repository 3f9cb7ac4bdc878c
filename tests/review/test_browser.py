"""The command itself in a real browser, by keyboard alone."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from review.desks import scribbled, served, without_codes
from support import needs, pdf_text

pytestmark = needs("chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Any script error, or request for anything but the desk, fails the test."""
    contexts, faults = [], []

    def opened(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        page.goto(address)
        return keys(page)

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def keys(page, *pressed):
    """A key's name, or a list of words to type."""
    for key in ("", *pressed):
        if key:
            page.keyboard.type(*key) if isinstance(key, list) else page.keyboard.press(key)
        page.wait_for_selector("main[aria-busy=false]:not([data-saving])")
    return page


def held(page):
    """With the next item ready, and each save kept from the desk until the test lets it go."""
    saves = []
    page.route("**/settle", lambda route: saves.append(route))
    with page.expect_response("**/ahead?*") as ahead:
        page.reload()
    ahead.value.finished()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return saves


def accessible(page):
    expect(page.locator("main script")).to_have_count(0)
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_a_pile_goes_from_the_scanner_to_grades(sheets, visit):
    first = sheets.pen("0041", leave=("3", "4"))
    first.choose("3", sheets.key("0041", "3"), grey=220)
    first.choose("4", sheets.wrong("0041", "4")[0], "ring")
    second = without_codes(scribbled(sheets.pen("0041", 2), "11"), (1, 2, 3))
    sheets.scan(sheets.save("a.jpg", first), sheets.save("b.jpg", second))
    with served(sheets.folder) as (_, address):
        page = visit(address)
        expect(page.locator("h1")).to_contain_text("Pages to place")
        expect(page.locator("#student")).to_have_value("0041")
        accessible(page)
        keys(page, "Enter")

        expect(page.locator("#reason")).to_contain_text("question 3")
        assert page.locator(".crop").evaluate("image => image.naturalWidth") > 50
        accessible(page)
        keys(page, "Space")
        expect(page.locator("dialog img")).to_be_visible()
        accessible(page)
        keys(page, "Escape", "Enter", ["z"], "Enter")
        expect(page.locator("#fault")).to_contain_text("not one letter")
        keys(page, "Backspace", [sheets.key("0041", "4").lower()], "Enter")
        while "Doubtful" in page.inner_text("h1"):
            keys(page, "Enter")

        expect(page.locator("h1")).to_contain_text("Question 10")
        keys(page, "x", "Enter")  # its frame is empty
        accessible(page)
        keys(page, "Enter")
        expect(page.locator("#fault")).to_contain_text("Award steps")
        keys(page, "p", "ArrowRight")
        expect(page.locator("figure:visible")).to_contain_text("Sheet 1")
        keys(page, "p", "=", "c", ["Neat: 1 a day"], "Enter")

        expect(page.locator("h1")).to_have_text("All is done")
        expect(page.locator("#graded")).to_contain_text("1 student marked", timeout=40_000)
        accessible(page)
        with page.context.expect_page() as opened:
            keys(page, "Enter")
        expect(opened.value.locator("h1")).to_contain_text("Scanned")
    row = sheets.row("0041")
    assert [row[column] for column in "34"] == [sheets.key("0041", column) for column in "34"]
    assert (row["10"], row["11"]) == ("blank", str(sheets.fields("0041")["11"].marks))
    assert "Neat: 1 a day" in pdf_text(sheets.folder / "feedback/0041-feedback.pdf")


def test_marking_outlasts_a_reload_a_second_tab_and_a_kill(in_hand, visit):
    with served(in_hand.folder) as (process, address):
        page, other = visit(address), visit(address, color_scheme="dark", viewport={"width": 400, "height": 800})
        accessible(other)
        column = page.get_attribute("form", "data-column")
        worth = page.get_attribute("[name=steps]", "data-marks")
        keys(page, "1", "2", "2", "c", ["Show more"], "Escape")
        keys(page.reload() and page)
        expect(page.locator("#text")).to_have_value(worth)
        expect(page.locator("#comment")).to_have_value("Show more")
        keys(page, "Enter")

        keys(other, "0", "Enter")
        expect(other.locator("#fault")).to_contain_text("another tab")
        expect(other.locator(".saved")).to_contain_text("Show more")
        assert in_hand.row("0041")[column] == worth

        slip = page.locator("[name=slip]").first
        keys(page, slip.get_attribute("data-key"), "c", "ArrowUp")
        lost = page.locator("[name=steps]:not(:checked)")
        assert int(lost.get_attribute("value")) >= int(slip.get_attribute("data-at-step"))
        assert float(page.input_value("#text")) == 4 - float(lost.get_attribute("data-marks"))
        keys(page, "Enter", "m", ["3.5"], "Enter", "Control+z")
        expect(page.locator("#version")).to_have_text("0043")
        keys(page, "/", ["42"], "Enter")
        process.kill()
        process.wait()
        keys(page, "x")
        expect(page.locator("#fault")).to_contain_text("the desk has stopped")

    with served(in_hand.folder) as (_, again):
        assert again.split("/")[3] != address.split("/")[3] and again.startswith("http://127.0.0.1:")
        page = keys(visit(again), "PageUp")
        expect(page.locator("#left")).to_contain_text("4 in all")
        expect(page.locator("#comment")).to_have_value("Show more")
        expect(page.locator("[name=slip]:checked")).to_have_count(1)
        keys(page, "Control+z", "Control+z")
        expect(page.locator("#left")).to_contain_text("6 in all")


def test_the_next_item_does_not_wait_for_the_save(in_hand, visit):
    with served(in_hand.folder) as (_, address):
        page = visit(address)
        saves, column = held(page), page.get_attribute("form", "data-column")
        keys(page, "=", "c", ["Good"]).keyboard.press("Enter")
        expect(page.locator("#version")).to_have_text("0042")
        expect(page.locator("#said")).to_have_text("Saving…")
        page.keyboard.press("0")
        assert not in_hand.row("0041")[column]
        saves.pop().continue_()
        keys(page, "c", "ArrowUp")
        expect(page.locator("#said")).to_contain_text("Saved: 4")
        assert (page.input_value("#text"), page.input_value("#comment")) == ("0", "Good")
        assert in_hand.row("0041")[column] == "4"


@pytest.mark.parametrize("failure", ["refused", "outdated", "stopped"])
def test_a_save_that_fails_behind_the_next_item_loses_neither(in_hand, visit, failure):
    with served(in_hand.folder) as (process, address):
        page = visit(address)
        saves, column = held(page), page.get_attribute("form", "data-column")
        keys(page, "c", ["First"], "Escape", "m", ["9" if failure == "refused" else "3"]).keyboard.press("Enter")
        page.keyboard.type("m2")
        if failure == "outdated":
            in_hand.type("0041", {column: "1"})
        elif failure == "stopped":
            process.kill()
            process.wait()
        expect(page.locator("#version")).to_have_text("0042")
        saves.pop().continue_()
        page.unroute("**/settle")
        expect(page.locator("#fault")).to_contain_text("The item before this one is not saved")
        keys(page, [".5"], "Enter")  # these keys are still the second student's
        expect(page.locator("#version")).to_have_text("0041")
        expect(page.locator("#comment")).to_have_value("First")
        says = {"refused": "not from 0 to 4", "outdated": "edit of the table", "stopped": "the desk has stopped"}
        expect(page.locator("#fault")).to_contain_text(says[failure])
        assert [row[column] for row in in_hand.rows()] == ["1" * (failure == "outdated"), "", ""]
        if failure != "stopped":
            keys(page, ["3"], "Enter", "Enter")
            assert [row[column] for row in in_hand.rows()] == ["3", "2.5", ""]


@pytest.mark.parametrize("by", ["Enter", "Escape and Enter", "a click"])
def test_a_refused_mark_is_typed_again_in_its_box(in_hand, visit, by):
    with served(in_hand.folder) as (_, address):
        page = visit(address)
        saves, column = held(page), page.get_attribute("form", "data-column")
        keys(page, "m", ["33"], *["Escape"] * by.startswith("Escape"))
        page.click("button.main") if by == "a click" else page.keyboard.press("Enter")
        expect(page.locator("#version")).to_have_text("0042")
        saves.pop().continue_()
        page.unroute("**/settle")
        expect(page.locator("#version")).to_have_text("0041")
        keys(page, ["3"], "Enter")
        assert in_hand.row("0041")[column] == "3"


def test_so_is_one_that_was_left_and_come_back_to(in_hand, visit):
    with served(in_hand.folder) as (_, address):
        page = visit(address)
        column = page.get_attribute("form", "data-column")
        keys(page, "m", ["33"], "PageDown", "PageUp", "Enter")
        expect(page.locator("#text")).to_be_focused()
        keys(page, ["3"], "Enter")
        assert in_hand.row("0041")[column] == "3"


def test_what_is_refused_on_the_spot_is_typed_again_in_its_box(in_hand, visit):
    with served(in_hand.folder) as (_, address):
        page = visit(address)
        page.route("**/ahead?*", lambda route: route.abort())  # as on the last item, which has no next
        page.reload()
        column = keys(page).get_attribute("form", "data-column")
        keys(page, "m", ["33"], "Enter", ["2"])
        in_hand.type("0041", {column: "1"})
        keys(page, "Enter", ["3"], "Enter")
        assert in_hand.row("0041")[column] == "3"

        keys(page, "=", "c").keyboard.insert_text("x" * 2001)
        keys(page, "Escape", "Enter", "Control+a", ["line 2 ok"], "Enter")
        assert in_hand.row("0042")[column] == "4"


@pytest.mark.parametrize("key", ["x", "X", "B"])
def test_a_key_that_is_held_down_saves_one_script(in_hand, visit, key):
    with served(in_hand.folder) as (_, address):
        page = visit(address)
        column = page.get_attribute("form", "data-column")
        for _repeat in range(2):
            page.keyboard.down(key)
            keys(page)
        assert [row[column] for row in in_hand.rows()] == ["absent" if key == "B" else "blank", "", ""]
