from datetime import date

import pytest

from tests.filings import acme_inputs, filing
from tests.support import inputs_of
from warehouse.catalog import load_catalog
from warehouse.records.extracted import FiledFact
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span, last_day, quarter_index, quarter_label
from warehouse.settle.vendors.calendars import learn_calendar, vendor_calendars


@pytest.mark.parametrize(
    ("vendor", "end", "fiscal", "calendar_quarter"),
    [
        ("nvidia", "2026-04-26", "2027Q1", "2026Q1"),
        ("nvidia", "2027-01-31", "2027Q4", "2026Q4"),
        ("broadcom", "2024-02-04", "2024Q1", "2023Q4"),
        ("cisco", "2026-10-24", "2027Q1", "2026Q3"),
        ("amd", "2023-07-01", "2023Q2", "2023Q2"),
        ("lumentum", "2021-07-03", "2021Q4", "2021Q2"),
        ("credo", "2026-08-01", "2027Q1", "2026Q2"),
    ],
)
def test_dates_fiscal_names_and_calendar_names_follow_from_each_other(vendor, end, fiscal, calendar_quarter):
    calendar = load_catalog().vendors[vendor].calendar
    quarter = calendar.quarter_ending(date.fromisoformat(end))
    assert (quarter_label(quarter), quarter_label(calendar.to_calendar(quarter))) == (
        fiscal,
        calendar_quarter,
    )
    assert calendar.to_fiscal(quarter_index(calendar_quarter)) == quarter
    assert calendar.expected_end(quarter).isoformat() == end


@pytest.mark.parametrize(
    ("year_end_month", "calendar_quarter"), [(1, "2025Q4"), (2, "2026Q1"), (11, "2026Q4")]
)
def test_the_calendar_quarter_is_the_one_that_overlaps_most(year_end_month, calendar_quarter):
    assert (
        quarter_label(FiscalCalendar(year_end_month=year_end_month).to_calendar(quarter_index("2026Q4")))
        == calendar_quarter
    )


@pytest.mark.parametrize(
    "vendor", ["nvidia", "arista", "broadcom", "marvell", "lumentum", "hpe", "amd", "dell", "ciena"]
)
def test_the_calendar_learnt_from_real_filings_gives_the_catalogs_dates(shipped_data, vendor):
    learnt = learn_calendar(
        [row.record for row in inputs_of(starter=True).of(FiledFact) if row.record.vendor == vendor]
    )
    quarters = Span.parse("2020-2026").quarters
    known = load_catalog().vendors[vendor].calendar
    assert list(map(learnt.expected_end, quarters)) == list(map(known.expected_end, quarters))


def test_a_filer_that_names_its_year_by_its_start():
    inputs = acme_inputs(filing("2025-03-12", "10-K", {"2024-02-04 2025-02-01": 401}, fiscal_year=2024))
    calendar = vendor_calendars(inputs)["acme"]
    assert quarter_label(calendar.quarter_ending(date(2025, 2, 1))) == "2024Q4"
    assert quarter_label(calendar.to_calendar(quarter_index("2024Q4"))) == "2024Q4"


def test_one_interim_report_is_enough_and_its_trailing_year_does_not_mislead():
    values = {"2024-10-01 2024-12-31": 11, "2024-07-01 2024-12-31": 21, "2024-01-01 2024-12-31": 41}
    assert vendor_calendars(acme_inputs(filing("2025-02-01", "10-Q", values)))["acme"].year_end_month == 6


def test_a_vendor_with_no_filing_has_no_calendar():
    assert "acme" not in vendor_calendars(acme_inputs())


@pytest.mark.parametrize("label", ["2026Q2", "2026H2", "2026", "2025Q1-2025Q3", "2026-2030"])
def test_a_period_reads_back_as_it_was_written(label):
    assert Span.parse(label).label() == label


@pytest.mark.parametrize("label", ["2026Q5", "2027-2026", "26Q1", "", "2024-2025-2026"])
def test_a_bad_period_is_refused(label):
    with pytest.raises(ValueError, match="is not a period"):
        Span.parse(label)


def test_a_partly_known_date_counts_from_its_last_day():
    assert [str(last_day(text)) for text in ("2024-02", "2026Q3", "2025")] == [
        "2024-02-29",
        "2026-09-30",
        "2025-12-31",
    ]
