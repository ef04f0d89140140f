"""The four rules, the backtest and the drivers. All figures but the starter's are invented."""

from dataclasses import replace
from datetime import date

import pytest
from pydantic import ValidationError
from pytest import approx

from tests.money_support import allocation, filler
from tests.outlook_support import driver, guided, mids, replays
from tests.support import inputs_of, stated
from warehouse.money.assumptions import with_edit
from warehouse.outlook.driver_trials import try_drivers
from warehouse.outlook.drivers import drivers_in_force
from warehouse.outlook.forward import outlook_of
from warehouse.records.periods import quarter_index
from warehouse.results.effects import report_effects
from warehouse.settle.vendors.implied import verdict
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.winners import current_guidance

RECORD = [
    guided("arista", "revenue", "FY2026Q1", 100, published_on="2026-02-10"),
    stated("arista", "revenue", "FY2026Q1", 104, published_on="2026-05-05"),
    guided("arista", "revenue", "FY2026Q2", 100, published_on="2026-05-05"),
    stated("arista", "revenue", "FY2026Q2", 108, published_on="2026-08-04"),
    guided("arista", "revenue", "FY2026Q3", 200, published_on="2026-08-04"),
]
ACTUAL = stated("arista", "revenue", "FY2026Q3", 220, published_on="2026-11-03")
LINE = allocation("arista", "revenue", "ai_backend_revenue", 10, 10, 10, layer="switch_system")


def outlook(*rows):
    return outlook_of(inputs_of(*rows))


def test_a_guided_quarter_takes_the_usual_beat_once_there_are_two():
    assert mids(outlook(*RECORD), "arista", "revenue") == {"2026Q3": approx(212)}
    assert mids(outlook(*RECORD[2:]), "arista", "revenue") == {"2026Q3": approx(200)}


def test_a_new_guide_moves_it_and_the_actual_replaces_it_and_joins_the_backtest():
    raised = guided("arista", "revenue", "FY2026Q3", 210, published_on="2026-09-15")
    assert mids(outlook(*RECORD, raised), "arista", "revenue") == {"2026Q3": approx(222.6)}
    assert ("arista", "revenue") not in outlook(*RECORD, ACTUAL).series
    *earlier, last = replays(*RECORD, ACTUAL)
    assert len(earlier) == len(replays(*RECORD)) == 2
    assert (last.projected, last.guided, last.past_guides) == (approx(212e6), 200e6, 2)


def test_the_outlook_is_given_on_either_side_of_a_report():
    inputs = inputs_of(
        *RECORD, ACTUAL, guided("arista", "revenue", "FY2026Q4", 300, published_on="2026-11-03")
    )
    effects = report_effects(inputs, "arista", "FY2026Q3")
    assert mids(effects.before, "arista", "revenue") == {"2026Q3": approx(212)}
    assert mids(effects.after, "arista", "revenue") == {"2026Q4": approx(324)}


def test_a_year_is_met_at_one_rate_whether_a_level_or_a_growth_rate():
    year = [stated("arista", "revenue", f"FY2025Q{n}", 100) for n in (1, 2, 3, 4)]
    for guide in (
        guided("arista", "revenue", "FY2026", 3000),
        guided("arista", "revenue", "FY2026", 650, "percent", measure="growth_yoy"),
    ):
        assert list(mids(outlook(*year, guide), "arista", "revenue").values()) == approx(
            [200, 400, 800, 1600]
        )


@pytest.mark.parametrize(
    ("year", "left", "words"), [(312, 100, "likely to be stale"), (200, 0, "passed already")]
)
def test_a_years_guide_that_implies_a_fall_is_flagged(year, left, words):
    found = outlook(*RECORD[:4], guided("arista", "revenue", "FY2026", year))
    assert sum(mids(found, "arista", "revenue").values()) == approx(left)
    assert words in found.series["arista", "revenue"].warnings[0]


@pytest.mark.parametrize(
    ("year", "day", "left", "words"),
    [
        (312, "2026-02-10", 0, "far below them, and is not used"),
        (412, "2026-02-10", 200, "likely to be stale"),
        (312, "2026-08-04", 100, "likely to be stale"),
    ],
)
def test_a_years_guide_that_later_results_have_left_behind_is_not_used(year, day, left, words):
    found = outlook(*RECORD[:4], guided("arista", "revenue", "FY2026", year, published_on=day))
    assert sum(mids(found, "arista", "revenue").values()) == approx(left)
    assert words in found.series["arista", "revenue"].warnings[0]


def test_a_fall_that_comes_of_a_cut_is_not_called_stale():
    year = [
        guided("arista", "revenue", "FY2026", usd, published_on=day)
        for usd, day in ((500, "2026-05-05"), (312, "2026-08-04"))
    ]
    series = outlook(*RECORD[:4], *year).series["arista", "revenue"]
    assert [item.is_stale for item in series.projections.values()] == [False, False]
    assert series.warnings == []


def test_an_allocation_that_fills_a_line_is_phased_in():
    found = outlook(
        *(
            stated("celestica", metric, "FY2026Q4", usd)
            for metric, usd in (("revenue", 100), ("ccs_revenue", 60))
        ),
        guided("celestica", "revenue", "FY2027", 400),
        filler("celestica", "revenue", "ccs_revenue", 10, 20, 30, from_quarter="2027Q1"),
        allocation("celestica", "ccs_revenue", "ai_backend_revenue", 50, 50, 50),
    )
    assert list(mids(found, "celestica", "ccs_revenue").values()) == approx([50, 40, 30, 20])
    assert list(mids(found, "celestica", "ai_backend_revenue").values()) == approx([25, 20, 15, 10])


def test_only_a_money_line_runs_past_guidance_and_only_with_a_driver():
    found = outlook(*RECORD, LINE, driver("growth_beyond_guidance", 0, 100, 200))
    line = mids(found, "arista", "ai_backend_revenue")
    assert (line["2026Q3"], line["2027Q3"], max(line)) == (approx(21.2), approx(42.4), "2029Q4")
    assert list(mids(found, "arista", "revenue")) == ["2026Q3"]
    assert list(mids(outlook(*RECORD, LINE), "arista", "ai_backend_revenue")) == ["2026Q3"]


def test_a_14_week_quarter_grows_at_its_length():
    rows = stated("cisco", "revenue", "FY2027Q2", 130), guided("cisco", "revenue", "FY2027Q3-FY2027Q4", 270)
    assert list(mids(outlook(*rows), "cisco", "revenue").values()) == approx([140, 130])


def test_a_projection_stands_in_for_a_late_base_and_is_no_projected_quarter():
    reported = (
        stated("cisco", "revenue", "FY2027Q1", 1000),
        allocation("cisco", "revenue", "ai_revenue", 9, 9, 9),
    )
    paid = outlook(*RECORD, LINE, *reported).money.quarters[quarter_index("2026Q3")]
    assert paid.sold["arista"].value == approx(21.2e6)
    assert paid.grand_total.status == "estimated"
    assert "taken at its projection from guidance" in paid.weak_bases[0]


@pytest.mark.parametrize(
    ("guide", "actual", "result"),
    [
        ({"value": "3", "qualifier": "about"}, "4", "above"),
        ({"value": "3", "qualifier": "more_than"}, "4", "above"),
        ({"value": "3.0", "qualifier": "about"}, "2.9", "below"),
        ({"value": "3.0"}, "3.04", "within"),
        ({"value": "3", "value_high": "5", "qualifier": "range"}, "5", "within"),
    ],
)
def test_a_verdict_compares_the_stated_numbers(guide, actual, result):
    place = {"vendor": "cisco", "metric": "ai_revenue", "period": "FY2026", "unit": "usd_billion"}
    inputs = inputs_of(guided(**place, **guide), stated(**place, value=actual, qualifier="about"))
    settled = settle_vendors(inputs, only=["cisco"])["cisco"]
    (statement,), (figure,) = current_guidance(settled).values(), settled.levels.values()
    assert verdict(Naming(inputs.catalog, "cisco"), statement, figure) == result


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (("cpo_share_of_ports", 0, 50, 120), "from 0 to 100, so it cannot be 120"),
        (("growth_beyond_guidance", -100, 0, 10), "cannot be -100"),
        (("scale_up_to_ethernet", 5, 4, 6), "rising order"),
    ],
)
def test_a_driver_out_of_range_is_refused(row, reason):
    with pytest.raises(ValidationError, match=reason):
        driver(*row)


def test_points_add_up_evenly_and_ports_are_a_level_at_the_years_end():
    inputs = inputs_of(
        driver("infiniband_to_ethernet", 4, 4, 4),
        driver("infiniband_to_ethernet", 8, 8, 8, year=2028),
        driver("cpo_share_of_ports", 20, 20, 20, year=2027),
        driver("cpo_share_of_ports", 60, 60, 60, year=2028),
    )
    mix = drivers_in_force(inputs).mix(quarter_index("2026Q4"), quarter_index("2028Q2"))
    assert (mix.to_ethernet, mix.cpo_ports) == (8, 40)
    assert drivers_in_force(inputs).mix(quarter_index("2027Q4"), quarter_index("2029Q4")).cpo_ports == 50
    later = drivers_in_force(with_edit(inputs, [driver("infiniband_to_ethernet", 1, 1, 1)]))
    assert later.figure("infiniband_to_ethernet", 2028).value == 1


def test_an_edit_that_moves_more_than_there_is_or_says_two_things_is_refused():
    edit = [driver("scale_up_to_ethernet", points, points, points, year=2028) for points in (98, 99)]
    twice, too_much = try_drivers(inputs_of(starter=True), edit).problems
    assert "2 rows for 2028" in twice and "NVLink holds 100 points" in too_much


def test_an_earlier_day_has_an_outlook_with_no_drivers():
    inputs = inputs_of(*RECORD, ACTUAL, LINE, driver("growth_beyond_guidance", 0, 10, 20))
    then = outlook_of(inputs.published_by(date(2026, 9, 1)))
    assert (mids(then, "arista", "revenue"), then.cells) == ({"2026Q3": approx(212)}, {})
    assert outlook_of(replace(inputs, history=())).series == {}
