import pytest

from tests.filings import filing, millions, settled_acme
from tests.support import inputs_of
from warehouse.records.periods import quarter_index
from warehouse.settle.vendors.settle import settle_vendors

METRIC = "purchase_commitments"
ONE, OTHER = "us-gaap:PurchaseObligation", "us-gaap:PurchaseCommitmentRemainingMinimumAmountCommitted"
DAYS = [("2024-03-31", "2024-05-01"), ("2024-06-30", "2024-08-01"), ("2024-09-30", "2024-11-01")]


def commitments(*tagged, **entry):
    filings = [
        filing(filed_on, "10-Q", {day: value}, METRIC, concept=concept)
        for (day, filed_on), (concept, value) in zip(DAYS, tagged, strict=True)
    ]
    settled = settled_acme(*filings, calendar={"year_end_month": 12}, **entry)
    return settled, [millions(settled, f"2024Q{quarter}", METRIC) for quarter in (1, 2, 3)]


@pytest.mark.parametrize(
    ("tagged", "shown"),
    [
        ([(ONE, 38), (ONE, 41), (OTHER, 1015)], [None, None, 1015]),
        ([(OTHER, 900), (ONE, 41), (OTHER, 1015)], [900, None, 1015]),
        ([(OTHER, 900), (OTHER, 1015), (ONE, 41)], [900, 1015, None]),
        ([(ONE, 300), (ONE, 410), (OTHER, 1015)], [300, 410, 1015]),
    ],
)
def test_a_far_smaller_figure_under_another_tag_is_not_the_total(tagged, shown):
    settled, values = commitments(*tagged)
    assert (values, settled.breaks) == (shown, [])
    assert ["minor part" in reason for reason in settled.withheld.values()] == [True] * shown.count(None)


def test_a_step_under_one_tag_stands_but_no_growth_crosses_it():
    settled, values = commitments((ONE, 38), (ONE, 41), (ONE, 1015))
    assert values == [38, 41, 1015]
    assert "25-fold" in settled.breaks[0].reason
    assert not settled.comparable(METRIC, quarter_index("2024Q2"), quarter_index("2024Q3"))


def test_the_catalog_can_say_since_when_the_tag_is_on_the_total():
    settled, values = commitments((ONE, 186), (ONE, 317), (ONE, 2540), totals_since={METRIC: "FY2024Q3"})
    assert values == [None, None, 2540]
    assert "minor part" in settled.breaks[0].reason and not settled.withheld


def test_nvidias_shipped_commitments_start_with_a_total(shipped_data):
    nvidia = settle_vendors(inputs_of(starter=True), only={"nvidia"})["nvidia"]
    assert millions(nvidia, "2021Q4", METRIC) is None
    assert min(figure.value for (metric, _), figure in nvidia.levels.items() if metric == METRIC) > 2.5e9
