"""All the products here are invented."""

from datetime import date

import pytest

from tests.support import inputs_of
from warehouse.assemble import assemble
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.records.entered import Milestone

EVENTS = [
    ("Exact", "announced", "2025-01-01", None),
    ("EXACT", "volume", "2025-07-02", None),
    ("Exact", "deployed", "2025-03-01", None),
    ("Vague", "sampling", "2024", None),
    ("Vague", "deployed", "2025H1", None),
    ("Same month", "announced", "2025-02", None),
    ("Same month", "volume", "2025-02", None),
    ("Silent", "announced", "2025Q4", None),
    ("Silent", "expected", "2026Q3", "2025-11-01"),
    ("Silent", "sampling", "2026-08", None),
    ("Kept", "expected", "2026H1", "2025-10"),
    ("Kept", "shipping", "2026-05-04", None),
    ("Late", "expected", "2026Q1", "2025-10"),
    ("Late", "shipping", "2025-06", None),
    ("Late", "volume", "2026-09", None),
    ("Moved", "expected", "2026Q2", "2025-10"),
    ("Moved", "expected", "2026", "2026-05"),
]
SAID = {"published_on": "2025-10"}
STAGED = [
    ("Z missed", "expected", "2026Q2", {**SAID, "promised_stage": "volume"}),
    ("Z missed", "shipping", "2026-02", {"capacity_tbps": 102.4}),
    ("Z missed", "deployed", "2026-03", {}),
    ("Z noted", "expected", "2026Q2", {**SAID, "note": "Volume production is promised."}),
    ("Z noted", "shipping", "2026-02", {}),
    ("Z ships already", "expected", "2026Q2", {}),
    ("Z ships already", "shipping", "2025-06", {}),
    ("Z two stages", "expected", "2026Q1", {**SAID, "promised_stage": "sampling"}),
    ("Z two stages", "expected", "2027", {"published_on": "2026-01", "promised_stage": "volume"}),
    ("Z went further", "expected", "2026Q2", {**SAID, "promised_stage": "sampling"}),
    ("Z went further", "volume", "2026-05", {}),
    ("Z went further", "deployed", "2026-08", {}),
]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    path = tmp_path_factory.mktemp("milestones") / "warehouse.duckdb"
    common = {"organisation": "Acme", "fabric": "ethernet", "source": "Invented example"}
    events = [
        Milestone(product=product, stage=stage, date=when, published_on=said, **common)
        for product, stage, when, said in EVENTS
    ]
    for product, stage, when, columns in STAGED:
        events.append(Milestone(product=product, stage=stage, date=when, **common, **columns))
    publish(assemble(inputs_of(*events)), path)
    return lambda sql: [tuple(row.values()) for row in query(path, sql)]


@pytest.mark.parametrize(
    ("when", "first", "last"),
    [
        ("2024", date(2024, 1, 1), date(2024, 12, 31)),
        ("2025H1", date(2025, 1, 1), date(2025, 6, 30)),
        ("2025Q4", date(2025, 10, 1), date(2025, 12, 31)),
        ("2025-02", date(2025, 2, 1), date(2025, 2, 28)),
        ("2025-07-02", date(2025, 7, 2), date(2025, 7, 2)),
    ],
)
def test_a_partly_known_date_spans_its_period(rows, when, first, last):
    assert set(rows(f"SELECT earliest_on, latest_on FROM milestone_timeline WHERE date = '{when}'")) == {
        (first, last)
    }


def test_time_to_volume_is_a_range_and_unknown_is_not_zero(rows):
    assert rows(
        "SELECT product, end_stage, low_months, high_months FROM time_to_volume "
        "WHERE product NOT IN ('Kept', 'Late') AND product < 'Z' ORDER BY 1"
    ) == [
        ("Exact", "volume", 6.0, 6.0),
        ("Same month", "volume", 0.0, 0.9),
        ("Silent", None, None, None),
        ("Vague", "deployed", 0.0, 17.9),
    ]


def test_what_became_of_each_promise(rows):
    assert rows(
        "SELECT product, date, state FROM milestone_promises WHERE product < 'Z' ORDER BY product, due_on"
    ) == [
        ("Kept", "2026H1", "kept"),
        ("Late", "2026Q1", "late"),
        ("Moved", "2026Q2", "replaced"),
        ("Moved", "2026", "pending"),
        ("Silent", "2026Q3", "overdue"),
    ]
    assert rows("SELECT days_past_due FROM milestone_promises WHERE product = 'Silent'") == [(86,)]


def test_a_promise_is_kept_only_by_the_stage_that_it_promises(rows):
    columns = "product, promised_stage, stage_basis, state"
    assert rows(f"SELECT {columns} FROM milestone_promises WHERE product > 'Z' ORDER BY product, due_on") == [
        ("Z missed", "volume", "stated", "overdue"),
        ("Z noted", "volume", "note", "overdue"),
        ("Z ships already", "volume", "assumed", "overdue"),
        ("Z two stages", "sampling", "stated", "overdue"),
        ("Z two stages", "volume", "stated", "pending"),
        ("Z went further", "sampling", "stated", "kept"),
    ]


def test_a_product_has_its_furthest_stage_and_any_events_capacity(rows):
    found = {
        name: rest for name, *rest in rows("SELECT product, stage, date, capacity_tbps FROM product_stages")
    }
    assert found["Z missed"] == ["deployed", "2026-03", 102.4]
    assert found["Z went further"] == ["volume", "2026-05", None]
    assert found["Moved"] == ["expected", "2026", None]


def test_only_a_promise_has_a_promised_stage():
    event = {
        "organisation": "Acme",
        "product": "X",
        "fabric": "ethernet",
        "source": "Invented",
        "date": "2026",
    }
    with pytest.raises(ValueError, match="promised_stage goes with the stage 'expected'"):
        Milestone(**event, stage="shipping", promised_stage="volume")
