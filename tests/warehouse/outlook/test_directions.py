"""Better news never lowers the outlook, on seeded, invented worlds."""

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.money_support import allocation, filler
from tests.outlook_support import driver, guided, mids
from tests.support import inputs_of, sourced, stated
from warehouse.outlook.forward import outlook_of
from warehouse.results.effects import report_effects

SEEDED = settings(max_examples=20, deadline=None, derandomize=True, database=None)
GROWTH = driver("growth_beyond_guidance", 0, 30, 60)
THEN, NOW = {"published_on": "2026-09-02"}, {"published_on": "2026-12-10"}
RISES = st.integers(1, 30).map(lambda pct: 1 + pct / 100)


def line(vendor, *rows):
    return mids(outlook_of(inputs_of(*rows, GROWTH)), vendor, "ai_backend_revenue")


def years(quarters):
    return [
        sum(usd for q, usd in quarters.items() if q.startswith(year)) for year in ("2027", "2028", "2029")
    ]


def is_higher(after, before):
    return all(now > was > 0 for now, was in zip(years(after), years(before), strict=True))


def segment(reported, origin="starter", start="2026Q1"):
    return line(
        "celestica",
        stated("celestica", "revenue", "FY2026Q3", 1000),
        stated("celestica", "ccs_revenue", "FY2026Q3", reported),
        guided("celestica", "revenue", "FY2026Q4", 1000),
        guided("celestica", "revenue", "FY2027", 4000),
        sourced(filler("celestica", "revenue", "ccs_revenue", 50, 60, 70, from_quarter=start), origin=origin),
        allocation("celestica", "ccs_revenue", "ai_backend_revenue", 50, 50, 50),
    )


@SEEDED
@given(st.integers(100, 750), RISES)
def test_a_reported_line_carries_through_unless_it_lies_within_its_allocation(reported, rise):
    sizes = reported, round(reported * rise)
    low, high = map(segment, sizes)
    assert high["2026Q4"] > low["2026Q4"] and all(high[quarter] >= low[quarter] - 1e-9 for quarter in low)
    for size, path in zip(sizes, (low, high), strict=True):
        assert path["2027Q4"] == approx(300 if 500 <= size <= 700 else size / 2)


def test_an_allocation_still_leads_if_it_is_the_users_or_for_later_quarters():
    for path in (segment(200, origin="user"), segment(200, start="2026Q4")):
        assert path["2027Q4"] == approx(300)


def follower(last_year, reported, target, *more):
    return line(
        "arista",
        *(stated("arista", "revenue", f"FY2026Q{n}", usd, **THEN) for n, usd in enumerate(last_year, 1)),
        *(stated("arista", "revenue", f"FY2027Q{n}", usd) for n, usd in enumerate(reported, 1)),
        guided("arista", "ai_revenue", "FY2026", 1000, **THEN),
        guided("arista", "ai_revenue", "FY2027", round(target), **THEN),
        allocation("arista", "revenue", "ai_backend_revenue", 10, 10, 10, from_quarter="2026Q1"),
        *more,
    )


@SEEDED
@given(
    st.lists(st.integers(500, 1500), min_size=4, max_size=4), st.integers(500, 3000), RISES, st.integers(0, 3)
)
def test_a_line_that_follows_a_target_never_falls_on_a_beat_or_a_raise(last_year, target, rise, which):
    before = follower(last_year, [], target)
    beaten = [round(usd * rise) if n == which else usd for n, usd in enumerate(last_year)]
    for after in (follower(beaten, [], target), follower(last_year, [], target * rise)):
        assert all(after[quarter] >= usd - 1e-9 for quarter, usd in before.items())


def test_it_grows_as_the_target_does_and_a_good_quarter_takes_nothing_from_the_rest():
    flat = [750] * 4
    ahead = follower(flat, [], 16_000)
    assert [ahead[f"2027Q{n}"] for n in (1, 2, 3, 4)] == approx([320, 640, 1280, 2560])
    assert follower(flat, [3000], 16_000) == follower(flat, [4000], 16_000)
    assert follower(flat, [4000], 16_000)["2027Q4"] == approx(2560)
    assert follower(flat, [], 16_000, stated("arista", "ai_revenue", "FY2026", 1200, **NOW)) == ahead
    assert follower(flat, [], 16_000, guided("arista", "ai_revenue", "FY2026", 1200, **NOW)) == ahead


def test_a_growing_target_brings_no_fall_and_a_falling_one_is_believed():
    ramp = [100, 200, 300, 1000]
    assert follower(ramp, [], 1100)["2027Q4"] == approx(100)
    assert years(follower(ramp, [], 500))[0] == approx(80)


def two_years(first, second, *more):
    return [
        stated("celestica", "revenue", "FY2026Q3", 900, published_on="2026-09-01"),
        guided("celestica", "revenue", "FY2026Q4", 1000, **THEN),
        guided("celestica", "revenue", "FY2027", first, **THEN),
        guided("celestica", "revenue", "FY2028", second, **THEN),
        allocation("celestica", "revenue", "ai_backend_revenue", 10, 10, 10),
        *more,
    ]


@SEEDED
@given(st.integers(3000, 9000), st.integers(80, 220), RISES)
def test_a_revised_year_takes_the_next_with_it_unless_that_is_given_again(first, pct, rise):
    second = first * pct // 100
    raised, cut = (
        guided("celestica", "revenue", "FY2027", round(first * by), **NOW) for by in (rise, 1 / rise)
    )
    low, before, high = (line("celestica", *two_years(first, second, *new)) for new in ([cut], [], [raised]))
    assert is_higher(high, before) and is_higher(before, low)
    assert years(high)[1] / years(high)[0] == approx(second / first)
    again = guided("celestica", "revenue", "FY2028", second, **NOW)
    assert years(line("celestica", *two_years(first, second, raised, again)))[1] == approx(second / 10)


def test_the_outlook_says_which_years_it_carries_and_which_it_holds():
    beat = stated("celestica", "revenue", "FY2026Q4", 1100, published_on="2027-01-28")
    raised = guided("celestica", "revenue", "FY2027", 5500, published_on="2027-01-28")
    held, carried = (
        report_effects(inputs_of(*two_years(5000, 8000, *new)), "celestica", "FY2026Q4")
        for new in ([beat], [beat, raised])
    )
    assert (held.years_left_unchanged, held.years_carried) == (["FY2027", "FY2028"], {})
    assert "a beat since then flattens the path" in held.after.series["celestica", "revenue"].warnings[0]
    assert (carried.years_left_unchanged, carried.years_carried) == ([], {"FY2028": approx(10)})
    [warning] = carried.after.series["celestica", "revenue"].warnings
    assert "raised by 10% as that for FY2027 has been since" in warning


@SEEDED
@given(st.integers(60, 95))
def test_a_miss_lowers_the_low_end_once_and_leaves_the_high(missed):
    record = [
        row("arista", "revenue", f"FY2026Q{n}", usd)
        for n, actual in enumerate((100, 100, 100, missed), 1)
        for row, usd in ((guided, 100), (stated, actual))
    ]
    ahead = [guided("arista", "revenue", f"FY2027Q{n}", 100) for n in (1, 2)]
    first, second = outlook_of(inputs_of(*record, *ahead)).usd["arista", "revenue"].values()
    assert first.scaled(1e-6) == approx((100, missed, 102))
    assert second.scaled(1e-6) == approx((100, missed / 1.05, 102 * 1.02))
