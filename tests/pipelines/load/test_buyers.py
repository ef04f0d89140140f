"""The buyers: their capex comes from their company facts, and they are no sellers."""

from datetime import date

import pytest

from pipelines.load.gather import gather
from pipelines.readers.tables.names import Names
from tests.support import inputs_of, sourced, stated
from warehouse.catalog import load_catalog
from warehouse.monitor.watch.due import reports_due
from warehouse.records.entered import VendorFigure
from warehouse.records.extracted import FiledFact
from warehouse.records.periods import Span
from warehouse.settle.vendors.settle import settle_vendors


@pytest.mark.parametrize(("buyer", "cik"), [("alphabet", 1652044), ("meta", 1326801)])
def test_real_company_facts_give_the_starters_quarters_and_nothing_else(
    cli, home, corpus, shipped_data, buyer, cik
):
    assert cli("ingest", corpus / "buyers" / f"CIK{cik:010d}.json").status == 0
    filed = settle_vendors(gather(home, starter=False), only={buyer})[buyer].levels
    assert {metric for metric, _ in filed} == {"capex"}
    rows = (row.record for row in gather(home).of(VendorFigure))
    shipped = {
        Span.parse(r.period): r.value * 10**6 for r in rows if (r.vendor, r.basis) == (buyer, "reported")
    }
    quarters = {span: figure.value for (_, span), figure in filed.items() if span in shipped}
    assert len(quarters) >= 8
    assert quarters == {span: value for span, value in shipped.items() if span <= max(quarters)}


def test_a_trailing_year_beside_the_year_to_date_changes_no_quarter():
    def filing(number, end, form, *periods):
        given = {
            "vendor": "amazon",
            "metric": "capex",
            "concept": "us-gaap:PaymentsToAcquireProductiveAssets",
        }
        given |= {"currency": "USD", "accession": f"invented-{number}", "form": form, "period_end": end}
        facts = (FiledFact(**given, period_start=start, value=value * 10**6) for start, value in periods)
        return [sourced(fact, "archive") for fact in facts]

    year = date(2025, 1, 1)
    rows = [
        *filing(1, "2025-03-31", "10-Q", (year, 101), ("2024-04-01", 333)),
        *filing(2, "2025-06-30", "10-Q", (year, 213), ("2024-07-01", 377)),
        *filing(3, "2025-09-30", "10-Q", (year, 336), ("2024-10-01", 421)),
        *filing(4, "2025-12-31", "10-K", (year, 470)),
    ]
    levels = settle_vendors(inputs_of(*rows), only={"amazon"})["amazon"].levels
    assert [levels["capex", Span.parse(f"FY2025Q{n}")].value / 1e6 for n in (1, 2, 3, 4)] == [
        101,
        112,
        123,
        134,
    ]


def test_a_buyer_is_never_due():
    inputs = inputs_of(
        stated("meta", "revenue", "FY2026Q1", "5"), stated("arista", "revenue", "FY2026Q1", "5")
    )
    assert [due.who for due in reports_due(inputs, settle_vendors(inputs), [])] == ["arista"]


def test_a_buyer_in_a_title_or_as_an_organisation_is_read_as_any_other_words():
    names = Names(load_catalog())
    assert names.vendors_in(["Arista: sales to Meta and Microsoft"]) == {"arista"}
    assert (names.organisation("Google"), names.vendors.find("Google")) == ("Google", "alphabet")
