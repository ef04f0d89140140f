"""What an analyst sees on the Vendors, Market share, Milestones and Watch list pages."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.support import pick, settle, visit

RAW_TEXT = re.compile(r"USD \d|\w:\w+Member|us-gaap:")
OVERPRINTED = """() => [...document.querySelectorAll('.js-plotly-plot')].flatMap(chart => {
    const labels = [...chart.querySelectorAll('.textpoint text, .xtick text, .ytick text, .legendtext')]
        .filter(label => label.textContent.length > 1)
        .filter(label => !/rotate\\([^0]/.test(label.getAttribute('transform')))
        .map(label => [label.textContent, label.getBoundingClientRect()]);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
    return labels.flatMap(([text, box], at) =>
        labels.slice(at + 1).filter(other => overlap(box, other[1])).map(other => [text, other[0]]));
})"""
OFF_THE_EDGE = """() => [...document.querySelectorAll('.fs-table td, .fs-card, .textpoint text')]
    .filter(cell => cell.getBoundingClientRect().right > innerWidth).map(cell => cell.textContent)"""


def _table(page):
    headings = page.locator(".fs-table").first.locator("th").all_inner_texts()
    rows = page.locator(".fs-table").first.locator("tbody tr")
    cells = rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText))")
    return [dict(zip(headings, (" ".join(cell.split()) for cell in row), strict=True)) for row in cells]


def _downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))


def _open_tab(page, title, then_shown):
    page.get_by_test_id("stButtonGroup").get_by_text(title, exact=True).click()
    expect(page.get_by_test_id("stMain")).to_contain_text(then_shown)
    settle(page)


def _choose(page, label, option, then_shown):
    pick(page, label, option)
    expect(page.get_by_test_id("stMain")).to_contain_text(then_shown)
    settle(page)


def test_a_vendors_download_is_its_table_with_every_source(page, server):
    visit(page, f"{server}/vendors?vendor=arista&view=deferred&quarters=8")
    shown, saved = _table(page), _downloaded(page, "Download this table")
    assert [row["Quarter"] for row in shown] == [f"{row['Quarter']} {row['Fiscal period']}" for row in saved]
    assert list(saved[0])[2 : len(shown[0]) + 1] == list(shown[0])[1:]
    sources = next(row for row in saved if row["Fiscal period"] == "FY2026Q3")["Billings: sources"]
    assert all(name in sources for name in ("Q3 2026 results release", "Q3 2026 Form 10-Q", "Q2 2026 Form"))


def test_network_lines_lead_in_plain_words_and_compare_at_13_weeks(page, server):
    text = visit(page, f"{server}/vendors?vendor=cisco&quarters=0")
    assert list(_table(page)[0])[1] == "Networking revenue"
    assert "it was Secure Agile Networks" in text and not RAW_TEXT.search(text)
    assert "we do not hold it, though it may be public" in text
    assert "secondary: a press report was read" in text
    _open_tab(page, "Compare vendors", "Broadcom: AI networking revenue")
    assert list(_table(page)[0])[1:3] == ["NVIDIA: Networking revenue", "Arista: Revenue"]
    visit(page, f"{server}/vendors?view=compare&measure=revenue&quarters=0")
    _choose(page, "14-week quarters", "At 13 weeks", "at 13 weeks, from")
    long_quarter = next(row for row in _table(page) if row["Quarter"] == "2020Q4")["NVIDIA"]
    assert long_quarter == "$4.65B ◆ at 13 weeks, from $5.00B ◆ FY2021Q4, 14 weeks"


def test_market_share_has_each_statements_provenance_and_our_figure(page, server):
    visit(page, f"{server}/market_share?view=ranks&market=idc.idc_dc_ethernet_switch")
    nvidia = next(row for row in _table(page) if (row["Vendor"], row["Period"]) == ("NVIDIA", "2026Q1"))
    assert (nvidia["Rank"], nvidia["Share"], nvidia["Published"]) == ("No. 1", "21.5%", "2026-06-17")
    assert "AI back-end only" in nvidia["Our figure"]
    assert "2026-06-17" in {row["published_on"] for row in _downloaded(page, "Download CSV")}
    _open_tab(page, "Ethernet against InfiniBand", "What else was said")
    latest = _table(page)[0]
    assert (latest["Published"], latest["Caveat"]) == ("2026-06-02", "Worded as about two-thirds.")
    assert latest["Source"].startswith("Dell'Oro 1Q 2026") and re.match(r"[67]\d", latest["Our figure"])
    visit(page, f"{server}/market_share?view=forecasts&market=delloro.ai_backend_switch_with_scale_up")
    legends = [
        chart.locator(".legendtext").all_text_contents() for chart in page.locator(".js-plotly-plot").all()
    ]
    assert ["Total, 2026-2030"] in legends and ["Total, 2030"] in legends


def test_milestones_say_which_chips_are_in_volume_and_what_was_promised(page, server):
    visit(page, f"{server}/milestones?capacity=102.4&layer=switch_silicon&stage=volume")
    assert [(row["Product"], row["Latest stage"], row["Capacity"][:6]) for row in _table(page)] == [
        ("Spectrum-6 NVIDIA", "In volume, 2026-03-16", "102.4T"),
        ("Tomahawk 6 Broadcom", "In volume, 2026-03-12", "102.4T"),
    ]
    _open_tab(page, "Promised dates", "These filters leave no promise that is still ahead")
    text = visit(page, f"{server}/milestones?view=promises")
    assert "We hold no promise that fell due before 2026-12-25. The record is thin" in text
    [promise] = _table(page)
    assert promise["Promised"] == "Shipping (assumed) for 2026Q4" and "air-cooled" in promise["Note"]
    _open_tab(page, "Named clusters", "Colossus")
    _choose(page, "Accelerators", "10,000 or more", "Left out, as we do not hold their size")
    _choose(page, "Order", "Smallest first", "Colossus")
    expect(page).to_have_url(re.compile("order=smallest"))
    settle(page)
    sizes = [int(row["Accelerators"].split()[0].replace(",", "")) for row in _table(page)]
    assert sizes == sorted(sizes) and 10_000 <= sizes[0] < sizes[-1]


def test_who_reports_next_goes_by_own_dates_and_lists_only_those_that_feed_a_figure(page, server):
    visit(page, f"{server}/watch_list")
    expect(page.get_by_role("row").filter(has_text="2026Q3 figures")).to_contain_text("2026-12-13")
    listed = set(page.locator('td[data-label="Who"]').all_inner_texts())
    assert {"IDC", "NVIDIA", "Broadcom"} <= listed and not {"AMD", "Dell", "Ciena"} & listed


def test_a_vendors_lines_carry_on_and_a_projection_never_looks_like_an_actual(page, server):
    visit(page, f"{server}/vendors?vendor=nvidia&view=outlook")
    shown, line = {row["Quarter"][:6]: row for row in _table(page)}, "Networking revenue"
    assert "Projected" in shown["2026Q4"][line] and "Projected" not in shown["2026Q3"][line]
    assert shown["2029Q4"][line] == "not projected"
    assert "○" in shown["2026Q3"]["InfiniBand revenue"]
    assert "Projected" in shown["2029Q4"]["InfiniBand revenue"]
    saved = {row["Quarter"]: row for row in _downloaded(page, "Download this table")}
    assert saved["2026Q4"][line] == saved["2026Q3"][f"{line}, projected"] == ""
    assert float(saved["2026Q4"][f"{line}, projected"]) > float(saved["2026Q3"][line])
    traces = page.locator(".js-plotly-plot").evaluate("chart => chart.data")
    assert [trace["line"]["dash"] for trace in traces if trace["name"] == line] == ["solid", "dot"]


@pytest.mark.parametrize("address", ["vendors", "market_share", "milestones?view=timeline", "watch_list"])
def test_on_a_phone_nothing_is_overprinted_or_off_the_edge(page, server, address):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"{server}/{address}")
    assert page.locator(".fs-card, .js-plotly-plot").first.bounding_box()["y"] < 780
    assert page.evaluate(OVERPRINTED) == []
    assert page.evaluate(OFF_THE_EDGE) == []
