import pytest

from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of, visit
from tests.money_support import allocation, nvidia
from tests.support import stated


def test_the_sankey_carries_the_money_from_fabrics_to_sellers_to_keepers(page, server):
    text = visit(page, server)
    page.wait_for_selector(".sankey-link")
    labels = page.locator(".sankey .node-label").all_text_contents()
    assert {"Celestica $1.6B", "Other sellers $1.7B"} <= set(labels)
    # Eleven lines are sold, each seller keeps part of its own, and seven are passed on.
    assert page.locator(".sankey-link").count() == 29
    assert "assumed; base" in text

    visit(page, f"{server}/?quarter=2026Q2")
    assert "InfiniBand $4.9B" in page.locator(".sankey .node-label").all_text_contents()


def test_it_shows_sources_bounds_and_what_is_left_out(read_page):
    app = read_page("who_gets_paid", quarter="2026Q2")
    spend, bounds, *_ = tables_of(app)
    arista = next(row for row in spend if row["Seller"].startswith("Arista"))
    assert arista["Buyer spend"].startswith("$492M (")
    assert arista["Starts from"].startswith("16% of $3.036B") and "unverified" in arista["Evidence"]
    assert any(row["At most"].startswith("$5.65B soft") for row in bounds)
    assert "are in no total" in text_of(app)


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("kept", "Ethernet Broadcom $1."),
        ("gross-profit", "62.9%"),
        ("exposure", "Silicon Broadcom Ethernet silicon revenue Ethernet $2.5B"),
    ],
)
def test_each_view_has_its_table(read_page, view, words):
    rows = tables_of(read_page("who_gets_paid", view=view, quarter="2026Q2"))[0]
    assert any(words in " ".join(row.values()) for row in rows)


def test_the_provisional_parts_are_named(read_page):
    assert "2026Q3 is provisional in part: NVIDIA's" in text_of(read_page("who_gets_paid", quarter="2026Q3"))


def test_broken_statements_unconverted_rows_and_thin_quarters_are_shown(open_page, home):
    rows = [nvidia("infiniband_revenue", 16, 36, 40), nvidia("nvlink_revenue", 20, 21, 35)]
    rows.append(allocation("nokia", "revenue", "ai_backend_revenue", 1, 2, 3))
    rows.append(stated("nokia", "revenue", "FY2026Q2", 4000, "eur_million"))
    rows += [stated("arista", "revenue", "FY2026Q4", 4000), stated("credo", "revenue", "FY2027Q4", 600)]
    enter(home, rows, file=None)
    app = open_page("who_gets_paid", quarter="2026Q2")
    assert "Set aside" in app.error[0].value
    assert any("Nokia Unconverted" in row["Seller"] for row in tables_of(app)[0])
    assert "is not yet reported" in text_of(open_page("who_gets_paid", quarter="2026Q4"))
    assert "No direct seller has an estimate" in text_of(open_page("who_gets_paid", quarter="2027Q1"))
