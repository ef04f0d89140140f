"""A field is left by a click that also leaves the page. What is typed is invented, and is not stored."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.support import go_to, menu_link, serving, settle, visit


def tap(link):
    """As a finger does it: the cursor leaves its field in the same instant as the click."""
    link.evaluate("link => { document.activeElement.blur(); link.click(); }")


def press_slowly(link):
    """Long enough for the page to redraw while the button is down."""
    link.click(delay=1000)


@pytest.mark.parametrize("click", [tap, press_slowly])
@pytest.mark.parametrize(
    ("address", "title", "role", "label", "typed"),
    [
        ("sql", "SQL", "textbox", "Query", "SELECT half typed FROM"),
        ("assumptions", "Assumptions", "textbox", "Low, %", "1.25"),
        ("add_data", "Add data", "textbox", "Source", "Invented example"),
        ("cluster", "Cluster cost", "spinbutton", "GPUs", "4096"),
    ],
)
def test_the_menu_keeps_the_field_that_had_the_cursor(
    server, page, click, address, title, role, label, typed
):
    visit(page, f"{server}/{address}")
    field = page.get_by_role(role, name=label, exact=True).first
    field.fill(typed)
    click(menu_link(page, "Watch list"))
    page.get_by_role("heading", name="Watch list", level=1).wait_for()
    settle(page)
    go_to(page, title)
    expect(field).to_have_value(typed)


def test_the_menu_takes_along_a_date_that_had_the_cursor(built_home, page):
    with serving(built_home) as address:
        visit(page, f"{address}/sql")
        page.get_by_test_id("stSidebar").get_by_role("spinbutton").first.click()
        page.keyboard.type("20261104")
        go_to(page, "Method")
        assert page.url == f"{address}/method?as_of=2026-11-04"
        expect(page.get_by_test_id("stMain")).to_contain_text("As of 2026-11-04")


def test_the_menu_opens_a_page_at_its_top_and_marks_it(server, page):
    visit(page, f"{server}/")
    page.get_by_role("heading", name="Export").scroll_into_view_if_needed()
    go_to(page, "Method")
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page).to_have_title("Method · Fabricscope")
    assert page.locator("[aria-current=page]").get_attribute("href") == "/method"


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("assumptions", "Low, %"),
        ("add_data", "Value"),
        ("review?view=paste", "A release, a transcript or a few remarks"),
    ],
)
def test_a_link_asks_first_about_the_field_that_had_the_cursor_until_that_is_put_back(
    server, page, address, label
):
    visit(page, f"{server}/{address}")
    field = page.get_by_role("textbox", name=label, exact=True).first
    field.click()
    stored = field.input_value()
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<a id=away href=/watch_list></a>')")
    field.fill("1.25")
    page.once("dialog", lambda question: question.dismiss())
    with page.expect_event("dialog") as question:
        tap(page.locator("#away"))
    assert (question.value.type, field.input_value()) == ("beforeunload", "1.25")

    page.on("dialog", lambda question: question.dismiss())
    field.fill(stored)
    tap(page.locator("#away"))
    page.get_by_role("heading", name="Watch list", level=1).wait_for()


def test_back_and_forward_keep_a_query_that_had_the_cursor(server, page):
    visit(page, f"{server}/watch_list")
    go_to(page, "SQL")
    box = page.get_by_role("textbox", name="Query")
    box.fill("SELECT half typed FROM")
    for move, title in ((page.go_back, "Watch list"), (page.go_forward, "SQL")):
        move()
        page.get_by_role("heading", name=title, level=1).wait_for()
        settle(page)
    expect(box).to_have_value("SELECT half typed FROM")
