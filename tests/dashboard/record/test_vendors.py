import json

from tests.dashboard.support import tables_of, text_of


def _grid(app, corner):
    table = next(table for table in tables_of(app) if corner in table[0])
    return {row[corner]: {heading[:6]: cell for heading, cell in row.items()} for row in table}


def test_one_vendors_quarters(read_page):
    grid = _grid(read_page("vendors", vendor="arista", quarters="0"), "Measure")
    assert grid["Revenue"]["2025Q4"].startswith("$2.488B")
    assert grid["Deferred-revenue coverage"]["2025Q4"] == "2.16 quarters ◆"
    assert {"Billings", "Inventory", "Purchase commitments", "Gross margin"} <= set(grid)


def test_hedges_bridges_gaps_guidance_and_breaks_are_shown_as_such(read_page):
    app = read_page("vendors", vendor="nvidia")
    grid = _grid(app, "Measure")
    assert grid["Networking revenue"]["2026Q3"] == "more than $21B (21.0 to 26.2) ●†"
    assert grid["Networking revenue"]["2026Q2"].endswith("▲")
    assert grid["NVLink revenue"]["2026Q2"] == "unknown"
    assert "about $130.0B" in text_of(app)
    assert "NVIDIA stopped filing this line" in text_of(app)


def test_a_comparison_lines_up_calendar_quarters_and_keeps_currencies_apart(read_page):
    app = read_page("vendors", view="compare", vendors=["nvidia", "accton", "huawei"], measure="revenue")
    assert _grid(app, "Vendor")["NVIDIA"]["2026Q1"].startswith("$81.6")
    drawn = [
        [trace["name"] for trace in json.loads(chart.proto.spec)["data"]] for chart in app.get("plotly_chart")
    ]
    assert drawn == [["NVIDIA"], ["Accton"]]
    assert "Unknown in these quarters for Huawei" in text_of(app)


def test_every_vendor_has_a_page(read_page):
    app = read_page("vendors")
    for vendor in app.selectbox("vendor").options:
        page = read_page("vendors", vendor=vendor)
        assert page.get("plotly_chart") or f"No quarterly figures are held for {vendor}" in text_of(page)
