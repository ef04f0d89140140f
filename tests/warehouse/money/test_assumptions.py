from datetime import date

import pytest

from tests.money_support import allocation, filler, link, nvidia, rows_of
from tests.support import inputs_of, sourced, stated
from warehouse.money.assumptions import assumption_problems, in_force, span_words
from warehouse.records.assumed import Allocation


def arista(mid, **columns):
    return allocation("arista", "revenue", "ai_backend_revenue", 0, mid, 100, **columns)


def timeline(*rows):
    return [(span_words(row.span), row.figure.value) for row in in_force(inputs_of(*rows), Allocation)]


def test_an_edit_covers_only_its_own_quarters():
    starter = sourced(arista(10, from_quarter="2025Q1"), "starter")
    assert timeline(arista(20, to_quarter="2026Q3"), starter) == [
        ("in 2025Q1 to 2026Q1", 10),
        ("in 2026Q2 to 2026Q3", 20),
        ("from 2026Q4", 10),
    ]


def test_the_later_entry_wins_whatever_its_date_says():
    ninth, tenth = (
        sourced(arista(20), ledger_id="9.1"),
        sourced(arista(30, set_on=date(2026, 1, 1)), ledger_id="10.1"),
    )
    assert timeline(tenth, ninth) == [("from 2026Q2", 30)]


@pytest.mark.parametrize(("today", "is_stale"), [(date(2027, 6, 25), False), (date(2027, 6, 26), True)])
def test_an_assumption_is_stale_after_two_quarters(today, is_stale):
    inputs = inputs_of(arista(10), today=today)
    assert [row.is_stale for row in rows_of(inputs, "assumptions")] == [is_stale]
    assert [c.passed for c in rows_of(inputs, "checks") if c.name == "assumptions_fresh"] == [not is_stale]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ([nvidia("infiniband_revenue", 16, 36, 40)], "add up to 111%, which passes 100% in 2026Q2"),
        (
            [nvidia("infiniband_revenue", 16, 26, 40, from_quarter="2025Q1")],
            "105%, which passes 100% in 2025Q1",
        ),
        ([arista(10, to_quarter="2026Q3"), arista(20, from_quarter="2026Q3")], "overlap in 2026Q3"),
        ([link("celestica", "ai_backend_revenue", "marvell", 0, 61, 70)], "add up to 101%"),
        ([link("arista", "ai_backend_revenue", "arista", 0, 1, 2)], "its own supplier"),
        ([link("arista", "ai_backend_revenue", "nobody", 0, 1, 2)], "No vendor or group is called 'nobody'"),
        ([link("broadcom", "ethernet_silicon_revenue", "marvell", 0, 1, 2)], "no direct allocation"),
        ([allocation("nvidia", "revenue", "data_center_revenue", 0, 1, 2)], "would be counted twice"),
        ([filler("nvidia", "networking_revenue", "data_center_revenue", 0, 0, 2)], "one of its own parts"),
        ([allocation("arista", "inventory", "ai_revenue", 0, 1, 2)], "is a balance"),
        ([allocation("arista", "revenue", "ai_backend_revenu", 0, 1, 2)], "No metric is called"),
    ],
)
def test_a_bad_edit_is_refused_with_its_reason(edit, reason):
    assert reason in " ".join(assumption_problems(inputs_of(starter=True), edit))


def test_shares_are_judged_together_and_exactly():
    edit = [nvidia("infiniband_revenue", 16, "35.9", 40), nvidia("nvlink_revenue", 20, "21.1", 35)]
    assert (
        assumption_problems(inputs_of(starter=True), [*edit, stated("arista", "revenue", "FY2026Q1", 1)])
        == []
    )


def test_a_fault_left_by_an_undo_blocks_no_other_edit():
    inputs = inputs_of(nvidia("infiniband_revenue", 16, 36, 40), starter=True)
    assert assumption_problems(inputs, [arista(20)]) == []
