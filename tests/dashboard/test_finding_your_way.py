"""Moving between pages in a real browser, at a desk and on a phone. All prices and figures are invented."""

from playwright.sync_api import expect

from tests.dashboard.support import go_to, pick, serving, settle, visit
from tests.support import stated
from warehouse.stores.ledger import Ledger

OFF_THE_EDGE = """() =>
    [...document.querySelectorAll('[data-testid=stMain] :is(td, .fs-card, .annotation, button)')]
    .filter(item => item.checkVisibility() && item.getBoundingClientRect().right > innerWidth)
    .map(item => item.textContent)"""


def test_the_quarter_the_size_and_a_query_outlast_a_visit_elsewhere(server, page):
    visit(page, f"{server}/?quarter=2026Q1")
    go_to(page, "Cluster cost")
    page.get_by_role("spinbutton", name="GPUs").fill("4096")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Add a price")).to_have_attribute(
        "href", "/add_data?kind=price&quarter=2026Q1&gpus=4096"
    )

    go_to(page, "SQL")
    box = page.get_by_role("textbox", name="Query")
    box.fill("SELECT 6 * 7 AS answer")
    page.keyboard.press("Control+Enter")
    expect(page.locator("td[data-label=answer]")).to_have_text("42")
    settle(page)
    box.fill("SELECT half typed FROM")
    expect(box).to_be_in_viewport()
    expect(page.locator(".fs-names")).to_contain_text("mid_usd")
    expect(page.locator(".fs-names")).to_be_in_viewport(ratio=1)

    go_to(page, "Who gets paid")
    expect(page.get_by_test_id("stMain")).to_contain_text("In 2026Q1,")
    go_to(page, "Cluster cost")
    expect(page.get_by_role("spinbutton", name="GPUs")).to_have_value("4096")
    go_to(page, "SQL")
    expect(box).to_have_value("SELECT half typed FROM")
    expect(page.locator("td[data-label=answer]")).to_have_text("42")


def test_back_from_a_charts_point_is_the_view_that_was_left(server, page):
    visit(page, left := f"{server}/vendors?vendor=arista&quarters=8")
    for go_back in (page.go_back, page.get_by_role("link", name="← Back").click):
        point = page.locator(".scatterlayer .point").last
        point.hover(force=True)
        page.wait_for_selector(".hovertext")
        point.click(force=True)
        expect(page.get_by_test_id("stMain")).to_contain_text("How it is worked out")
        expect(page.locator(".fs-card")).to_contain_text("Arista")
        go_back()
        expect(page).to_have_url(left)
        expect(page.get_by_role("combobox", name="Vendor")).to_have_value("Arista")
        settle(page)


def test_an_upload_and_its_options_outlast_the_other_tab_and_reprice_only_its_own_fabric(
    built_home, page, tmp_path
):
    (prices := tmp_path / "prices.csv").write_text(
        "part,kind,price_low_usd,price_high_usd,priced_on,source\n"
        "Quantum-X800 Q3400,switch,100000,100000,03/04/2026,Invented example\n"
    )
    with serving(built_home) as address:
        visit(page, f"{address}/add_data?view=file")
        main = page.get_by_test_id("stMain")
        page.locator("input[type=file]").set_input_files(prices)
        expect(main).to_contain_text("03/04/2026")
        page.get_by_text("If the file leaves something open").click()
        pick(page, "Dates", "Day first")
        expect(page.get_by_role("button", name="Import")).to_be_enabled()

        page.get_by_text("Enter by hand").click()
        page.get_by_role("combobox", name="What to add").wait_for()
        settle(page)
        page.get_by_text("Upload files").click()
        expect(main).to_contain_text("Still chosen: prices.csv")
        page.get_by_role("button", name="Import").click()
        expect(main).to_contain_text("Stored as entry 1.")
        expect(main).not_to_contain_text("Still chosen")
        [row] = Ledger(built_home).rows()
        assert (row.record.priced_on, row.record.vendor) == ("2026-04-03", None)

        go_to(page, "Cluster cost")
        [switches] = main.get_by_role("row").filter(has_text="Quantum-X800 Q3400").all_inner_texts()
        assert all(cell in switches for cell in ("NVIDIA", "$1.20M", "34.8 kW"))
        pick(page, "Use other parts", "Quantum-2 QM9700", typed="QM9700")
        expect(page.locator(".fs-card b")).to_have_text(["Does not fit", "$3.54M to $5.73M", "Unpriced"])


def test_on_a_phone_the_answer_is_on_screen_and_nothing_is_off_the_edge(built_home, page):
    Ledger(built_home).add([stated("nokia", "revenue", "FY2026Q1", "4321", "eur_million")], file=None)
    page.set_viewport_size({"width": 390, "height": 844})
    with serving(built_home) as address:
        visit(page, f"{address}/cluster?view=paid")
        expect(page.locator(".fs-card").last).to_be_in_viewport()
        assert not page.evaluate(OFF_THE_EDGE)
        amount = page.locator(".fs-stacks td.fs-right").first
        assert amount.evaluate("cell => getComputedStyle(cell, '::before').content") == '"InfiniBand"'

        for title in ("SQL", "What changed", "Add data", "Review", "Data health"):
            page.get_by_test_id("stExpandSidebarButton").click()
            go_to(page, title)
            expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
            assert not page.evaluate(OFF_THE_EDGE), title

        visit(page, f"{address}/figure?id=paid.nvidia.infiniband_revenue.2026Q2")
        expect(page.locator(".fs-card").first).to_be_in_viewport()
        expect(page.get_by_role("link", name="← Back")).to_have_attribute("href", "/")
        assert not page.evaluate(OFF_THE_EDGE)


def test_a_reload_keeps_a_query_that_was_typed_and_does_not_run_it(server, page):
    visit(page, f"{server}/sql?q=SELECT+42+AS+answer&schema=results")
    box, answer = page.get_by_role("textbox", name="Query"), page.locator("td[data-label=answer]")
    box.fill(typed := "SELECT '50% & #1 + é'\nAS answer")
    page.reload()
    settle(page)
    expect(box).to_have_value(typed)
    assert answer.inner_text() == "42"

    # Another control rewrites the address.
    box.fill(typed := typed + " -- more")
    pick(page, "Columns of the view", "top500_interconnects", typed="top500_inter")
    page.wait_for_url("**/*schema=top500_interconnects*")
    page.reload()
    settle(page)
    expect(box).to_have_value(typed)

    page.get_by_role("button", name="Run").click()
    expect(answer).to_have_text("50% & #1 + é")
    assert "draft=" not in page.url and "schema=top500_interconnects" in page.url
