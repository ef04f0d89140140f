import re
from datetime import datetime
from itertools import combinations

import pytest
import time_machine
from playwright.sync_api import expect

from pipelines.edits.entry import enter
from pipelines.load.rebuild import ensure_warehouse
from tests.dashboard.support import tables_of, text_of, visit
from tests.money_support import allocation, nvidia
from tests.support import stated


def test_the_sankey_carries_the_money_from_fabrics_to_sellers_to_keepers(page, server):
    visit(page, server)
    # Eleven lines are sold, each seller keeps part of its own, and seven are passed on.
    expect(page.locator(".sankey-link")).to_have_count(29)
    labels = page.locator(".sankey .node-label").all_text_contents()
    assert {"Celestica $1.61B", "Other sellers $1.7B", "InfiniBand $5.7B"} <= set(labels)


@pytest.mark.parametrize(
    ("width", "height", "last"), [(1440, 900, ".st-key-switches table"), (390, 844, ".fs-card")]
)
def test_the_answer_is_on_the_first_screen(page, server, width, height, last):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, server)
    for part in (".fs-answer", last):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= height
    assert page.locator(".st-key-switches .fs-table").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_it_opens_with_a_sentence_cards_and_switches_by_seller(read_page):
    app = read_page("who_gets_paid")
    text = text_of(app)
    assert "In 2026Q3, buyers spent an estimated $33.6B (likely $30.9B to $36.5B)" in text
    assert "NVIDIA and Celestica tied for first in Ethernet, with 25% and 24% of it." in text
    assert "$13.0B (likely 12.1 to 14.2)○ assumed; base † unverified +145% on the year" in text
    assert "Provisional in part NVIDIA's Networking revenue is hedged" in text
    sellers = [(row["Rank"], row["Seller"], row["Share of fabric"]) for row in tables_of(app)[0]]
    assert sellers[:3] == [
        ("1 (tied)", "NVIDIA provisional", "25%"),
        ("1 (tied)", "Celestica provisional", "24%"),
        ("3", "Arista", "8.9%"),
    ]
    assert sellers[-2:] == [("", "Other sellers", "25%"), ("1", "NVIDIA provisional", "100%")]
    assert "Why is Broadcom's own line larger? In 2026Q3 its Ethernet silicon revenue was $3.4B" in text
    assert "not profit" in text


def test_it_shows_sources_both_ranges_and_what_is_left_out(read_page):
    app = read_page("who_gets_paid", quarter="2026Q2")
    arista = next(row for row in tables_of(app)[1] if row["Seller"].startswith("Arista"))
    assert arista["Buyer spend"].startswith("$492M (likely ") and "bounds $" in arista["Buyer spend"]
    assert arista["Starts from"].startswith("16% of $3.036B") and "unverified" in arista["Evidence"]
    assert "are in no total" in text_of(app) and "Provisional" not in text_of(app)


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("map", "Either fabric Optics Optics makers $6.5B"),
        ("kept", "Ethernet Broadcom $1."),
        ("gross-profit", "62.9%"),
        ("exposure", "Silicon Broadcom Ethernet silicon revenue Ethernet $2.5B"),
    ],
)
def test_each_view_has_its_table(read_page, view, words):
    _, rows = tables_of(read_page("who_gets_paid", view=view, quarter="2026Q2"))
    assert any(words in " ".join(row.values()) for row in rows)


def test_edits_broken_statements_unconverted_rows_and_thin_quarters_are_shown(open_page, home):
    rows = [nvidia("infiniband_revenue", 16, 36, 40), nvidia("nvlink_revenue", 20, 21, 35)]
    rows.append(allocation("nokia", "revenue", "ai_backend_revenue", 1, 2, 3))
    rows.append(stated("nokia", "revenue", "FY2026Q2", 4000, "eur_million"))
    rows += [stated("arista", "revenue", "FY2026Q4", 4000), stated("credo", "revenue", "FY2027Q4", 600)]
    enter(home, rows, file=None)
    app = open_page("who_gets_paid", quarter="2026Q2")
    assert "Set aside" in app.error[0].value and "with your edits)" in text_of(app)
    switches, spend = tables_of(app)
    assert "your edit; base" in switches[-1]["Rests on"]
    assert any("Nokia Unconverted" in row["Seller"] for row in spend)
    assert tables_of(open_page("method"))[0][0]["What it pulled"].startswith("Broken by your edit")
    late = text_of(open_page("who_gets_paid", quarter="2026Q4"))
    assert "is not yet reported" in late and "; provisional" in late
    assert "No direct seller has an estimate" in text_of(open_page("who_gets_paid", quarter="2027Q1"))


@pytest.mark.parametrize("width", [390, 1440])
def test_the_sankeys_labels_are_all_on_screen_and_none_overprints_another(page, server, width):
    page.set_viewport_size({"width": width, "height": 844})
    visit(page, server)
    boxes = page.locator(".sankey .node-label").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 22
    assert all(box["left"] >= 0 and box["right"] <= width for box in boxes)
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        # A line's box is taller than its letters.
        assert across <= 0 or down < one["height"] / 4


def test_a_base_stated_as_a_range_is_not_printed_to_the_last_digit(open_page, home):
    enter(
        home,
        [stated("arista", "revenue", "FY2026Q4", "4012.345", value_high="4212.345", qualifier="range")],
        file=None,
    )
    rows = tables_of(open_page("who_gets_paid", quarter="2026Q4"))[1]
    assert "of $4.11B (4.01 to 4.21)" in next(row for row in rows if "Arista" in row["Seller"])["Starts from"]


def test_a_pool_does_not_pass_for_one_sellers_filing(read_page):
    pool = next(row for row in tables_of(read_page("who_gets_paid"))[1] if "Optics makers" in row["Seller"])
    assert re.search(r" and \d+ more$", pool["Source"])


@pytest.mark.parametrize("name", ["who_gets_paid", "outlook"])
def test_a_page_says_when_the_record_is_out_of_date(open_page, home, name):
    def warnings():
        return " ".join(warning.value for warning in open_page(name).warning)

    assert "out of date" not in warnings()
    with time_machine.travel(datetime(2027, 4, 1, 12)):
        ensure_warehouse(home)
        assert "out of date" in warnings()
