"""What must hold for any valid assumptions. The examples are the same on every run."""

from collections import Counter

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.money_support import NVIDIA_LINES, Q2, allocation, link, nvidia
from tests.support import inputs_of, stated
from warehouse.catalog import load_catalog
from warehouse.errors import InputError
from warehouse.figures.figure import walk
from warehouse.money.assumptions import assumption_problems
from warehouse.money.quarters import estimate_money
from warehouse.outlook.mix import Mix
from warehouse.outlook.what_if import spend_in, what_if
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = load_catalog()
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
BASES = {
    "nvidia": ("networking_revenue", "FY2027Q2", list(NVIDIA_LINES)),
    "arista": ("revenue", "FY2026Q2", ["ai_backend_revenue", "ai_cable_revenue"]),
    "celestica": ("communications_revenue", "FY2026Q2", ["ai_backend_revenue"]),
    "broadcom": ("ai_networking_revenue", "FY2026Q3", ["ethernet_silicon_revenue", "ai_optics_revenue"]),
}
SUPPLIERS = ("broadcom", "optics_makers", "nvidia")
FABRICS = ("ethernet", "infiniband", "either")


@st.composite
def shares(draw, count, least):
    """Ranges whose mids add up to at most 100, and often to all of it."""
    left, ranges = 100, []
    for remaining in reversed(range(count)):
        most = left - remaining * least
        mid = draw(st.integers(least, most) | st.just(most if remaining == 0 else most // 2 or least))
        left -= mid
        ranges.append((draw(st.integers(0, mid)), mid, draw(st.integers(mid, 100))))
    return ranges


@st.composite
def worlds(draw, least=0):
    figures, assumptions = [], []
    for vendor, (base, period, lines) in BASES.items():
        size, hedge = draw(st.integers(100, 20_000)), draw(st.sampled_from(["exact", "about", "more_than"]))
        figures.append(stated(vendor, base, period, size, qualifier=hedge))
        if draw(st.booleans()):
            figures.append(
                stated(vendor, draw(st.sampled_from(lines)), period, draw(st.integers(1, size - 1)))
            )
        for line, share in zip(lines, draw(shares(len(lines), least)), strict=True):
            if vendor == "nvidia":
                assumptions.append(nvidia(line, *share))
            else:
                fabric = "ethernet" if line == lines[0] else draw(st.sampled_from(FABRICS))
                tier = "upstream" if vendor == "broadcom" else "direct"
                assumptions.append(allocation(vendor, base, line, *share, fabric=fabric, tier=tier))
            suppliers = [s for s in SUPPLIERS if vendor not in (s, "broadcom") and draw(st.booleans())]
            passed = zip(suppliers, draw(shares(len(suppliers), 0)), strict=True)
            assumptions += [link(vendor, line, supplier, *part) for supplier, part in passed]
    assert assumption_problems(inputs_of(*figures, catalog=CATALOG), assumptions) == []
    inputs = inputs_of(*figures, *assumptions, catalog=CATALOG)
    return estimate_money(inputs, settle_vendors(inputs))


@SEEDED
@given(worlds())
def test_who_keeps_it_equals_buyer_spend(money):
    quarter, kept = money.quarters[Q2], Counter()
    for (fabric, _), figure in quarter.kept.items():
        kept[fabric] += figure.value
    assert kept == approx({fabric: figure.value for fabric, figure in quarter.totals.items()}, abs=1)
    for parties in (quarter.sold, quarter.kept_in_all):
        assert sum(figure.value for figure in parties.values()) == approx(quarter.grand_total.value, abs=1)


@SEEDED
@given(worlds())
def test_no_dollar_is_counted_twice(money):
    quarter = money.quarters[Q2]
    bases = {
        vendor: quarter.settled_vendors[vendor].level_in(base, Q2) for vendor, (base, _, _) in BASES.items()
    }
    for vendor, base in bases.items():
        lines = [item.figure.value for item in quarter.estimates if item.record.vendor == vendor]
        assert sum(lines) <= base.value + 1
    counted = [item for total in quarter.totals.values() for item in total.inputs]
    direct = [item.figure for item in quarter.estimates if item.record.vendor != "broadcom"]
    assert Counter(counted) == Counter(direct)
    assert all(figure.high <= bases[vendor].high + 1 for vendor, figure in quarter.sold.items())
    for figure in walk([quarter.grand_total, *quarter.totals.values(), *quarter.kept.values()]):
        assert 0 <= figure.low <= figure.value + 1e-3 and figure.value <= figure.high + 1e-3


@SEEDED
@given(worlds(least=1), st.floats(0, 1), st.booleans(), st.none() | st.floats(0, 100))
def test_a_scenario_conserves_money(money, part, to_ethernet, nvidia_share):
    quarter = money.quarters[Q2]
    points = part * spend_in(quarter).points_held("infiniband" if to_ethernet else "ethernet")
    try:
        scenario = what_if(quarter, money.margins, Mix(points if to_ethernet else -points, nvidia_share))
    except InputError as error:
        assert "would lose" in str(error) and not to_ethernet and nvidia_share is not None
        assume(False)
    assert sum(scenario.after_usd.values()) == approx(sum(scenario.before_usd.values()))
    assert sum(item.kept.value for item in scenario.outcomes) == approx(0, abs=1)
    assert sum(item.from_buyers_usd for item in scenario.outcomes) == approx(0, abs=1)
    assert all(item.kept_before_usd + item.kept.value > -100 for item in scenario.outcomes)
