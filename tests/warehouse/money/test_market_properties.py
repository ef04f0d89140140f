"""What must hold for any assumptions and statements, contradictory ones included. The examples are seeded."""

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.money_support import NVIDIA_LINES, allocation, link, nvidia, pool, published
from tests.support import inputs_of, sourced, stated
from warehouse.catalog import load_catalog
from warehouse.money.market.fit import evidence_fit
from warehouse.money.money_map import cells, switch_totals
from warehouse.money.quarters import estimate_money
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = load_catalog()
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)
SELLERS = ("arista", "celestica")
FIRST = {"from_quarter": "2026Q1"}


def shares(most):
    return st.lists(st.integers(0, most), min_size=3, max_size=3).map(sorted)


@st.composite
def statements(draw):
    period = draw(st.sampled_from(["2026Q1", "2026Q2", "2026Q3", "2026H1"]))
    subject = draw(st.sampled_from(["ethernet", "infiniband", "nvidia", "arista+nvidia", *SELLERS]))
    measure = draw(st.sampled_from(["share", "growth_qoq", "rank"]))
    if measure == "rank":
        return published(subject, measure, period, draw(st.integers(1, 3)))
    hedge = draw(st.sampled_from(["about", "more_than", "exact"]))
    return published(subject, measure, period, draw(st.integers(0, 100)), qualifier=hedge)


@st.composite
def worlds(draw):
    rows, size = [], st.integers(1, 20_000)
    for number in (1, 2, 3):
        rows.append(stated("nvidia", "networking_revenue", f"FY2027Q{number}", draw(size)))
        rows += [
            stated(name, "revenue", f"FY2026Q{number}", draw(size))
            for name in SELLERS
            if draw(st.integers(0, 4))
        ]
    for line in NVIDIA_LINES:
        switch = dict(
            zip(("switch_low_pct", "switch_pct", "switch_high_pct"), draw(shares(100)), strict=True)
        )
        rows.append(nvidia(line, *draw(shares(40)), **switch, **FIRST))
    for name in SELLERS:
        rows.append(
            allocation(
                name, "revenue", "ai_backend_revenue", *draw(shares(100)), layer="switch_system", **FIRST
            )
        )
    rows += [pool("other_sellers", *draw(shares(90)), **FIRST), pool("optics", *draw(shares(200)), **FIRST)]
    rows.append(link("nvidia", "spectrum_x_revenue", "optics_makers", *draw(shares(60)), **FIRST))
    rows += draw(st.lists(statements(), max_size=8))
    # A user's assumption stands as typed.
    return [
        sourced(row, ledger_id=f"1.{number}") if draw(st.integers(0, 3)) == 3 else sourced(row, "starter")
        for number, row in enumerate(rows, 1)
    ]


def money_of(rows):
    inputs = inputs_of(*rows, catalog=CATALOG)
    return estimate_money(inputs, settle_vendors(inputs))


def ends_of(money):
    figures = []
    for quarter in money.quarters.values():
        mapped = list(cells(quarter))
        switches = switch_totals(quarter, [cell for cell in mapped if cell.layer == "switches"])
        figures += [*(cell.figure for cell in mapped), *(line.figure for line in quarter.buyer_spend)]
        figures += [*switches.values(), *quarter.totals.values(), *quarter.sold.values(), quarter.grand_total]
    return {f.figure_id: (f.low, f.likely_low, f.value, f.likely_high, f.high) for f in figures}


@SEEDED
@given(worlds())
def test_the_map_adds_up_the_ranges_nest_and_what_stands_holds(rows):
    money = money_of(rows)
    for quarter in money.quarters.values():
        assert sum(cell.figure.value for cell in cells(quarter)) == approx(quarter.grand_total.value, abs=1e3)
        for line in quarter.buyer_spend:
            assert line.is_pool or line.figure.value >= line.start.value / 10 - 1e3
    assert all(ends[0] >= 0 and list(ends) == sorted(ends) for ends in ends_of(money).values())
    for fit in evidence_fit(money.market):
        if fit.outcome != "set_aside" and fit.kind == "market" and fit.model_value is not None:
            assert fit.low - 0.01 <= fit.model_value <= fit.high + 0.01
            assert fit.likely_low <= fit.model_value <= fit.likely_high


@SEEDED
@given(worlds(), st.randoms(use_true_random=False))
def test_a_second_build_from_the_rows_in_another_order_gives_the_same_figures(rows, random):
    assert ends_of(money_of(random.sample(rows, len(rows)))) == ends_of(money_of(rows))
