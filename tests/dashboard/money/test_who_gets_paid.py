import pytest

from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of, visit
from tests.money_support import allocation, nvidia
from tests.support import stated


def test_the_sankey_carries_the_money_from_fabrics_to_sellers_to_keepers(page, server):
    text = visit(page, server)
    page.wait_for_selector(".sankey-link")
    labels = page.locator(".sankey .node-label").all_text_contents()
    assert {
        "InfiniBand $4.5B",
        "Ethernet $9.0B",
        "NVLink $5.59B",
        "NVIDIA $17.5B",
        "Celestica $1.33B",
        "Broadcom $0.62B",
        "Optics makers $1.6B",
    } <= set(labels)
    # Seven lines are sold, each seller keeps part of its own, and four are passed on.
    assert page.locator(".sankey-link").count() == 18
    assert "$4.5B (2.8 to 5.5)" in text

    visit(page, f"{server}/?quarter=2026Q1")
    assert "InfiniBand $4.3B" in page.locator(".sankey .node-label").all_text_contents()


def test_it_shows_sources_bounds_disagreements_and_what_is_left_out(read_page):
    app = read_page("who_gets_paid")
    spend, bounds, disagreements, _ = tables_of(app)
    arista = next(row for row in spend if row["Seller"].startswith("Arista"))
    assert arista["Buyer spend"] == "$486M (364 to 668)"
    assert arista["Worked out as"].startswith("16% of $3.036B") and "unverified" in arista["Evidence"]
    assert any(row["At most"].startswith("$5.65B soft") for row in bounds)
    assert "Celestica above NVIDIA in 2026Q2" in disagreements[0]["What was found"]
    assert "no Ethernet estimate for Accton, Dell, HPE, Huawei or Nokia" in text_of(app)


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("kept", "Ethernet Broadcom $0.62B"),
        ("gross-profit", "62.9%"),
        ("exposure", "Silicon Broadcom Ethernet silicon revenue Ethernet $2.5B"),
    ],
)
def test_each_view_has_its_table(read_page, view, words):
    rows = tables_of(read_page("who_gets_paid", view=view))[0]
    assert any(words in " ".join(row.values()) for row in rows)


def test_a_later_quarter_is_marked_provisional(read_page):
    assert "2026Q3 is provisional: NVIDIA's" in text_of(read_page("who_gets_paid", quarter="2026Q3"))


def test_broken_bounds_unconverted_rows_and_thin_quarters_are_shown(open_page, home):
    rows = [nvidia("infiniband_revenue", 16, 36, 40), nvidia("nvlink_revenue", 20, 22, 35)]
    rows.append(allocation("accton", "revenue", "ai_backend_revenue", 10, 20, 30))
    rows += [stated("arista", "revenue", "FY2026Q4", 4000), stated("credo", "revenue", "FY2027Q4", 600)]
    enter(home, rows, file=None)
    app = open_page("who_gets_paid")
    assert "above the ceiling" in app.error[0].value
    assert any("Accton Unconverted" in row["Seller"] for row in tables_of(app)[0])
    assert "InfiniBand unknown" in text_of(open_page("who_gets_paid", quarter="2026Q4"))
    assert "No direct seller has an estimate" in text_of(open_page("who_gets_paid", quarter="2027Q1"))
    assert "no scale-out estimate for InfiniBand" in text_of(open_page("scenarios", quarter="2026Q4"))
