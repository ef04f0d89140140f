"""The dashboard in a real browser, on the starter data."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.dashboard.support import PAGES, settle, visit

FIGURES = {
    "who_gets_paid": ("?quarter=2026Q2", ["$4.9B (likely 4.3 to 5.4)", "$5.5B (likely 4.9 to 6.1)"]),
    "method": ("", ["When each is left out", "Celestica, rank, 2026Q2: No. 1"]),
    "outlook": ("", ["$130B"]),
    "scenarios": ("?quarter=2026Q2", ["Revenue falls most for NVIDIA", "From $4.86B"]),
    "assumptions": ("?vendor=nvidia&quarter=2026Q2", ["25% (14 to 34)"]),
    "cluster": ("", ["InfiniBand"]),
    "vendors": ("?vendor=arista", ["$2.488B", "Deferred-revenue coverage"]),
    "market_share": ("", ["about two-thirds (63.4 to 70.0%)"]),
    "milestones": ("?view=clusters", ["Colossus", "100,000"]),
    "what_changed": ("?since=2026-11-01", ["more than $21B"]),
    "results": ("?vendor=nvidia", ["more than $21B", "Who has yet to report"]),
    "watch_list": ("", ["quarters"]),
    "brief": ("", ["Who is paid", "1 (tied)"]),
    "add_data": ("", ["Your entries"]),
    "review": ("", ["Review"]),
    "data_health": ("", ["SEC EDGAR: Arista", "Dell'Oro press releases"]),
    "sql": ("", ["paid.nvidia.infiniband_revenue.2026Q3"]),
    "figure": ("?id=paid.nvidia.infiniband_revenue.2026Q2", ["$4.9B (likely 4.3 to 5.4)", "$14.8B"]),
}


@pytest.mark.parametrize("name", PAGES)
def test_every_page_shows_its_figures(page, server, name):
    selection, figures = FIGURES[name]
    elsewhere = []
    page.on(
        "request", lambda sent: sent.url.startswith(("blob:", "data:", server)) or elsewhere.append(sent.url)
    )
    page.goto(f"{server}/{name}{selection}")
    for figure in figures:
        expect(page.get_by_test_id("stMain")).to_contain_text(figure)
    settle(page)
    assert not page.get_by_role("dialog").count()
    assert not elsewhere


def test_a_choice_makes_a_link_that_opens_the_same_view_and_back_undoes_it(page, server):
    visit(page, f"{server}/vendors")
    main = page.get_by_test_id("stMain")
    page.get_by_role("combobox", name="Vendor").fill("Arista")
    page.keyboard.press("Enter")
    expect(main).to_contain_text("$2.488B")
    expect(page).to_have_url(f"{server}/vendors?vendor=arista")
    assert "$2.488B" in visit(page.context.new_page(), page.url)
    page.go_back()
    expect(main).to_contain_text("more than $21B")


def test_a_figure_leads_to_its_derivation_and_its_source_in_two_clicks(page, server):
    visit(page, f"{server}/vendors?vendor=arista&view=deferred")
    page.get_by_role("link", name="2.16 quarters").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("What it rests on")
    expect(page.locator(".fs-tree")).to_contain_text("$5.372B")
    assert (
        page.locator(".fs-tree a[target=_blank]")
        .first.get_attribute("href")
        .startswith("https://www.sec.gov/")
    )


def test_a_point_in_a_chart_opens_its_figure(page, server):
    visit(page, f"{server}/market_share")
    point = page.locator(".scatterlayer .point").first
    point.hover(force=True)
    page.wait_for_selector(".hovertext")
    point.click(force=True)
    expect(page.locator(".fs-card")).to_contain_text("AI back-end switches: Ethernet, share")


def test_the_sql_page_refuses_and_lives_on_and_its_download_is_safe(page, server, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("private")
    visit(page, f"{server}/sql?{urlencode({'q': 'SELECT 1'})}")
    for sql, answer in {
        "DROP VIEW milestones": "read-only here",
        f"FROM read_text('{notes}')": "cannot reach files",
        "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT max(n) FROM t": "ran for",
        "select len(range(1000000000))": "needed more than",
        "SELECT '=1+1' AS text, -6 * 7 AS n": "Rows: 1.",
    }.items():
        page.get_by_role("textbox", name="Query").fill(sql)
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_test_id("stMain")).to_contain_text(answer)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text().splitlines() == ["text,n", "'=1+1,-42"]
