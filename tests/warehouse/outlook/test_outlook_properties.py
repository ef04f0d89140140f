"""What holds of any outlook, on seeded, invented worlds."""

from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.money_support import allocation, link, nvidia, pool
from tests.outlook_support import driver, guided, replays
from tests.support import inputs_of, stated
from warehouse.figures.figure import added
from warehouse.guidance.projection import scenarios_of
from warehouse.outlook.forward import outlook_of
from warehouse.records.periods import quarter_end, quarter_index, quarter_label

SEEDED = settings(max_examples=15, deadline=None, derandomize=True, database=None)
SIZES = st.integers(100, 5000)


def ends(least, most):
    return st.lists(st.integers(least, most), min_size=3, max_size=3).map(sorted)


@st.composite
def outlooks(draw):
    infiniband, share = draw(st.integers(5, 40)), draw(st.integers(5, 95))
    rows = [
        stated("nvidia", "revenue", "FY2027Q2", 10_000),
        stated("nvidia", "data_center_revenue", "FY2027Q2", 9_000),
        stated("nvidia", "networking_revenue", "FY2027Q2", draw(SIZES)),
        guided("nvidia", "revenue", "FY2027Q3", draw(st.integers(5_000, 20_000))),
        guided("nvidia", "networking_revenue", "FY2027Q3", draw(st.integers(100, 30_000))),
        guided("nvidia", "revenue", "FY2028", draw(st.integers(20_000, 90_000))),
        nvidia("infiniband_revenue", *[infiniband] * 3),
        nvidia("spectrum_x_revenue", 30, 30, 30),
        nvidia("nvlink_revenue", 30, 30, 30),
        stated("arista", "revenue", "FY2026Q2", draw(SIZES)),
        guided("arista", "revenue", "FY2026Q3-FY2027Q2", draw(SIZES) * 4),
        allocation("arista", "revenue", "ai_backend_revenue", *[share] * 3, layer="switch_system"),
        link("arista", "ai_backend_revenue", "broadcom", 10, 20, 30),
        pool("other_sellers", 20, 20, 20),
        pool("optics", 90, 90, 90),
        driver("growth_beyond_guidance", *draw(ends(-50, 150))),
        driver("infiniband_to_ethernet", *draw(ends(-30, 30))),
        driver("nvidia_share_of_moved", *draw(ends(0, 100))),
        driver("scale_up_to_ethernet", *draw(ends(0, 60))),
        driver("cpo_share_of_ports", *draw(ends(0, 100)), year=2027),
        driver("cpo_paid_to_switch_seller", *draw(ends(0, 100))),
    ]
    return outlook_of(inputs_of(*rows))


@SEEDED
@given(outlooks())
def test_money_is_conserved_and_the_scenarios_are_in_order_and_no_line_passes_its_parent(outlook):
    assert len(outlook.cells) == 14
    for quarter, cells in outlook.cells.items():
        mix, before = outlook.drivers.mix(outlook.last_reported, quarter), outlook.unmixed[quarter]
        optics = added(usd for place, usd in before.items() if place.layer == "optics")
        saved = optics.scaled(mix.cpo_ports / 100 * (1 - mix.cpo_paid / 100))
        total = added(cells.values())
        assert total.plus(saved) == approx(added(before.values()))
        assert total.low - 1 <= total.value <= total.high + 1
        assert added(own[quarter] for key, own in outlook.usd.items() if outlook.series[key].line) == approx(
            total
        )
    checked = 0
    for (vendor, metric), own in outlook.usd.items():
        series, projector = outlook.series[vendor, metric], outlook.money.projectors.get(vendor)
        parent = projector and (series.line.base if series.line else projector.parent(metric))
        for quarter, usd in own.items() if parent else ():
            if whole := projector.figure(parent, series.calendar.to_fiscal(quarter)):
                assert all(0 <= end <= most + 1 for end, most in zip(usd, scenarios_of(whole), strict=True))
                checked += 1
    assert checked > 10


@SEEDED
@given(st.lists(st.tuples(SIZES, SIZES), min_size=4, max_size=9), st.integers(2, 3), SIZES)
def test_the_backtest_gives_the_same_row_when_later_data_is_added(quarters, known, restated):
    rows, first = [], quarter_index("2024Q1")
    for quarter, (guide, actual) in enumerate(quarters, first):
        place = "arista", "revenue", f"FY{quarter_label(quarter)}"
        before, after = (str(quarter_end(index) + timedelta(35)) for index in (quarter - 1, quarter))
        rows += [guided(*place, guide, published_on=before), stated(*place, actual, published_on=after)]
    rows.append(stated("arista", "revenue", "FY2024Q1", restated, published_on="2026-12-01"))
    then, now = (
        [(row.quarter, row.projected, row.guided, row.trend, row.past_guides) for row in replays(*own)]
        for own in (rows[: 2 * known], rows)
    )
    assert (len(then), len(now)) == (known, len(quarters))
    assert now[:known] == then
