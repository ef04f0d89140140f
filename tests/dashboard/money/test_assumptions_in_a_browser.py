"""Nothing typed is lost or half saved. The edits are invented, and each test has a vendor of its own."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.dashboard.support import go_to, serving, settle, visit
from warehouse.home.folder import Home
from warehouse.stores.ledger import Ledger

LINE, CHIPS = "ai_backend_revenue", "ai_backend_revenue-broadcom"


@pytest.fixture(scope="module")
def own_home(starter_home, tmp_path_factory):
    return Home.open(shutil.copytree(starter_home.root, tmp_path_factory.mktemp("edits") / "home"))


@pytest.fixture(scope="module")
def address(own_home, chromium):
    with serving(own_home) as served:
        yield served


def stored(home, vendor):
    return [row.record for row in Ledger(home).rows() if row.record.vendor == vendor]


def field(page, row, label):
    return page.locator(f".st-key-assumption-{row}").get_by_role("textbox", name=label, exact=True)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def explain_and_save(page):
    page.get_by_role("textbox", name="Why?").fill("Invented example")
    press(page, "Save")


def expect_saved(page):
    toast = page.get_by_test_id("stToast")
    expect(toast).to_contain_text("Saved as ledger entry")
    expect(toast).to_be_in_viewport()
    settle(page)


def test_a_bad_share_beside_a_valid_one_saves_nothing(page, address, own_home):
    visit(page, f"{address}/assumptions?vendor=hpe")
    field(page, CHIPS, "Mid, %").fill("23")
    field(page, LINE, "High, %").fill("144")
    explain_and_save(page)
    refusal = page.get_by_test_id("stAlert").filter(has_text="Nothing can be saved")
    expect(refusal).to_contain_text("High: Input should be less than or equal to 100")
    settle(page)
    assert stored(own_home, "hpe") == [] and not page.get_by_test_id("stToast").count()

    field(page, LINE, "High, %").fill("44")
    press(page, "Save")
    expect_saved(page)
    assert {(row.mid_pct, row.high_pct) for row in stored(own_home, "hpe")} == {(30, 44), (23, 32)}


def test_a_save_in_another_tab_keeps_what_was_typed_and_asks(page, address, own_home):
    other = page.context.new_page()
    for tab, mid in ((page, "17"), (other, "19")):
        visit(tab, f"{address}/assumptions?vendor=arista")
        field(tab, CHIPS, "Mid, %").fill(mid)
        tab.keyboard.press("Enter")
        expect(tab.get_by_test_id("stMain")).to_contain_text("Not saved yet")
    explain_and_save(other)
    expect_saved(other)

    explain_and_save(page)
    expect(page.get_by_test_id("stMain")).to_contain_text("passed on to Broadcom is now 19% (12 to 25)")
    settle(page)
    expect(field(page, CHIPS, "Mid, %")).to_have_value("17")
    assert [row.mid_pct for row in stored(own_home, "arista")] == [19]
    press(page, "Save over it")
    expect_saved(page)
    assert [row.mid_pct for row in stored(own_home, "arista")] == [19, 17]


def test_an_edit_outlasts_a_change_of_tab_or_page_and_a_link_asks_first(page, address, own_home):
    main = page.get_by_test_id("stMain")
    visit(page, f"{address}/assumptions")
    field(page, "nvlink_revenue", "Low, %").fill("27")
    main.get_by_text("All vendors", exact=True).click()
    expect(main).to_contain_text("What you typed is kept for NVIDIA in 2026Q3")
    main.get_by_text("Change", exact=True).click()
    expect(field(page, "nvlink_revenue", "Low, %")).to_have_value("27")
    for title in ("Method", "Assumptions"):
        go_to(page, title)
    expect(field(page, "nvlink_revenue", "Low, %")).to_have_value("27")
    page.once("dialog", lambda question: question.dismiss())
    with page.expect_event("dialog"):
        main.get_by_role("link", name="Add data").click(no_wait_after=True)
    expect(field(page, "nvlink_revenue", "Low, %")).to_have_value("27")
    assert stored(own_home, "nvidia") == []
    press(page, "Discard what I typed")
    expect(field(page, "nvlink_revenue", "Low, %")).to_have_value("26")


def test_a_rationale_is_corrected_alone_and_reset_asks_first(page, address, own_home):
    table = page.locator(".fs-table").first
    visit(page, f"{address}/assumptions?vendor=accton")
    reconciled = table.locator("td[data-label=Reconciled]").all_inner_texts()
    field(page, LINE, "Rationale").fill("An invented reason")
    press(page, "Save")
    expect_saved(page)
    expect(table).to_contain_text("An invented reason")
    assert table.locator("td[data-label=Reconciled]").all_inner_texts() == reconciled
    (row,) = stored(own_home, "accton")
    assert (row.rationale, row.mid_pct, row.from_quarter) == ("An invented reason", 24, "2024Q1")

    reset, dialog = page.get_by_role("button", name="Reset Accton"), page.get_by_role("dialog")
    reset.click()
    expect(dialog).to_contain_text("every edit of yours to Accton")
    press(page, "Keep them")
    expect(dialog).to_have_count(0)
    assert stored(own_home, "accton") == [row]
    reset.click()
    press(page, "Take them back")
    expect(page.get_by_text("Took back 1 of your rows")).to_be_in_viewport()
    expect(table).not_to_contain_text("An invented reason")
    assert stored(own_home, "accton") == []


def test_an_assumptions_figure_page_leads_to_its_fields(page, address):
    visit(page, f"{address}/assumptions?vendor=cisco&quarter=2025Q4")
    page.get_by_role("link", name="1.5% (0.8 to 2.6)").click()
    page.get_by_role("link", name="Change this assumption").click()
    expect(field(page, LINE, "Mid, %")).to_have_value("1.5")
    expect(field(page, LINE, "Mid, %")).to_be_in_viewport()
    assert "quarter=2025Q4" in page.url
