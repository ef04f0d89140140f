"""What becomes of offered rows: new, duplicate or superseded, and the warnings."""

from datetime import date, timedelta

import pytest

from pipelines.edits.entry import plan_entry
from pipelines.ingest.files import Options, Upload, plan_intake
from pipelines.readers.tables.findings import RefusedError
from tests.support import TODAY, inputs_of, sourced, stated
from warehouse.records.assumed import Allocation
from warehouse.records.entered import MarketFigure, Price
from warehouse.records.extracted import FiledFact
from warehouse.records.kinds import TABLE_KINDS
from warehouse.starter import starter_path, starter_rows


def revenue(value, period="FY2026Q1", **columns):
    return stated("arista", "revenue", period, value, **{"published_on": "2026-05-05", **columns})


def first(model):
    return next(row.record for row in starter_rows() if type(row.record) is model)


def counts(receipt):
    return receipt.new, receipt.duplicate, receipt.superseded


def filed(value):
    fact = FiledFact(
        vendor="arista",
        metric="revenue",
        concept="us-gaap:Revenues",
        value=value,
        currency="USD",
        period_start=date(2026, 1, 1),
        period_end=date(2026, 3, 31),
        accession="invented",
        form="10-Q",
        filed_on=date(2026, 5, 6),
    )
    return sourced(fact, "archive")


def test_the_starter_files_are_all_duplicates(shipped_data):
    files = [starter_path(model) for model in TABLE_KINDS.values()]
    receipt = plan_intake(inputs_of(starter=True), files, Options()).receipt
    assert counts(receipt) == (0, sum(row.record.kind in TABLE_KINDS for row in starter_rows()), 0)


def test_the_starter_files_pass_every_check_in_an_empty_home(shipped_data):
    intake = plan_intake(inputs_of(), [starter_path(model) for model in TABLE_KINDS.values()], Options())
    assert intake.receipt.duplicate == 0
    assert not [warning for warning in intake.receipt.warnings if "neighbours" in warning]


def test_new_duplicate_and_superseded_rows_are_counted():
    offered = [
        revenue("100"),
        revenue("210", "FY2026Q2"),
        revenue("300", "FY2026Q3"),
        revenue("300", "FY2026Q3"),
    ]
    receipt = plan_entry(inputs_of(revenue("100"), revenue("200", "FY2026Q2")), offered)
    assert counts(receipt) == (2, 2, 1)
    assert [receipt.outcome(at) for at in range(4)] == ["duplicate", "new, supersedes", "new", "duplicate"]


def test_a_file_with_several_rows_on_one_thing_is_safe_to_repeat():
    rows = [revenue("100"), revenue("120"), revenue("100")]
    receipt = plan_entry(inputs_of(), rows)
    assert counts(receipt) == (3, 0, 2)
    assert "one of 3 rows on the same thing" in receipt.warnings[0]
    assert counts(plan_entry(inputs_of(*rows), rows)) == (0, 3, 0)


@pytest.mark.parametrize(
    ("model", "edit"), [(Price, {"watts": 1}), (Allocation, {"mid_pct": 70, "to_quarter": "2024Q1"})]
)
def test_going_back_to_a_starter_row_after_an_edit_is_new(model, edit):
    original = first(model)
    edited = model.model_validate(original.model_dump() | edit)
    assert counts(plan_entry(inputs_of(edited, starter=True), [original])) == (1, 0, 1)
    assert counts(plan_entry(inputs_of(edited, original, starter=True), [original])) == (0, 1, 0)


def test_an_old_figure_that_could_not_win_again_stays_a_duplicate():
    old, restated = revenue("100"), revenue("120", published_on="2026-08-04")
    assert counts(plan_entry(inputs_of(old, restated), [old])) == (0, 1, 0)
    assert counts(plan_entry(inputs_of(old, revenue("120")), [old])) == (1, 0, 1)


def test_a_lost_zero_is_a_duplicate_and_a_further_digit_is_not():
    assert plan_entry(inputs_of(revenue("4.70")), [revenue("4.7")]).new == 0
    assert plan_entry(inputs_of(revenue("4.7")), [revenue("4.70")]).new == 1


@pytest.mark.parametrize(
    "text",
    [
        "vendor,metric,period,value,source\nanet,revenue,1Q26,$5M,Invented",
        "publisher,topic,reading,source\nidc,supply,tight,Invented",
        "part,kind,price,source\nInvented part,nic,5,Invented",
    ],
)
def test_undated_rows_are_duplicates_on_a_later_day(text):
    files = [Upload("t.csv", text.encode())]
    (row,) = plan_intake(inputs_of(), files, Options()).receipt.added.values()
    later = inputs_of(row.record, today=TODAY + timedelta(40))
    assert counts(plan_intake(later, files, Options()).receipt) == (0, 1, 0)


def test_a_row_that_disagrees_with_a_filing_loses_unless_it_overrides():
    inputs = inputs_of(filed(100_000_000))
    receipt = plan_entry(inputs, [revenue("120")])
    assert (counts(receipt), receipt.outcome(0)) == ((1, 0, 0), "new, but loses")
    assert "disagrees with the filed $100" in receipt.warnings[0]
    assert "agrees with the filed" in plan_entry(inputs, [revenue("100")]).warnings[0]
    with pytest.raises(RefusedError, match="reason in `note`"):
        plan_entry(inputs, [revenue("120")], override=True)
    row = revenue("120", note="Invented reason")
    assert counts(plan_entry(inputs_of(filed(100_000_000), row), [row], override=True)) == (1, 0, 1)


def test_a_rate_that_the_levels_contradict_is_warned_of():
    inputs = inputs_of(filed(100_000_000), revenue("110", "FY2026Q2"))
    wrong, right = (revenue(rate, "FY2026Q2", unit="percent", measure="growth_qoq") for rate in ("25", "10"))
    assert "stated as 25%; the levels give 10" in plan_entry(inputs, [wrong]).warnings[0]
    assert not plan_entry(inputs, [right]).warnings


def test_an_older_market_figure_loses_to_the_publishers_later_word():
    later = first(MarketFigure).model_copy(update={"published_on": "2026-06-01"})
    older = later.model_copy(update={"published_on": "2026-01-01", "value": later.value + 1})
    assert plan_entry(inputs_of(later), [older]).outcome(0) == "new, but loses"
    assert plan_entry(inputs_of(older), [later]).outcome(0) == "new, supersedes"


def test_a_figure_far_from_its_neighbours_is_warned_of():
    neighbours = [revenue("100"), revenue("110", "FY2026Q2")]
    assert (
        "times its neighbours"
        in plan_entry(inputs_of(*neighbours), [revenue("11000", "FY2026Q3")]).warnings[0]
    )
    assert "1/1,000 of" in plan_entry(inputs_of(filed(100_000_000)), [revenue("0.1", "FY2026Q2")]).warnings[0]
    (warning,) = plan_entry(inputs_of(), [*neighbours, revenue("11000", "FY2026Q3")]).warnings
    assert "FY2026Q3" in warning
    assert not plan_entry(inputs_of(*neighbours), [revenue("450", "FY2025")]).warnings


def test_an_actual_for_an_unfinished_quarter_is_warned_of_and_guidance_is_not():
    assert "has not ended" in plan_entry(inputs_of(), [revenue("100", "FY2026Q4")]).warnings[0]
    assert not plan_entry(inputs_of(), [revenue("100", "FY2026Q4", basis="guidance")]).warnings


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (stated("arsita", "revenue", "FY2026Q1", "1"), "did you mean Arista"),
        (revenue("-1"), "cannot be negative"),
        (revenue("-120", unit="percent", measure="growth_yoy"), "more than 100%"),
        (revenue("1", period_end="2026-06-30"), "nearer the end of FY2026Q2"),
        (first(Allocation).model_copy(update={"mid_pct": first(Allocation).high_pct}), "passes 100%"),
    ],
)
def test_a_record_from_any_origin_is_checked(record, words):
    with pytest.raises(RefusedError, match=words):
        plan_entry(inputs_of(starter=True), [record])
