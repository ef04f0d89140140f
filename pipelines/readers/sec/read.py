"""One SEC file to the facts and reports that it holds."""

from dataclasses import dataclass, field
from datetime import date

from pydantic import ValidationError

from pipelines.readers.sec.company_facts import read_company_facts
from pipelines.readers.sec.facts import Filing
from pipelines.readers.sec.mapping import Mapping
from spiders import edgar
from warehouse.errors import describe_errors
from warehouse.records.extracted import FiledFact, ListedReport
from warehouse.stores.archive import Document

UNKNOWN_ACCESSION = "saved-"


@dataclass
class SecReading:
    """What one file holds."""

    facts: list[FiledFact] = field(default_factory=list)
    reports: list[ListedReport] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_sec_file(content: bytes, document: Document, mapping: Mapping, *parts: bytes) -> SecReading:
    """Raises ValueError if the file as a whole cannot be read. `parts` are a filing's further documents."""
    if document.kind == "filing_list":
        return SecReading(reports=_listed_reports(content, mapping))
    if document.kind == "company_facts":
        company = read_company_facts(content, mapping.concepts)
        reading = SecReading(problems=company.problems)
        for filing in company.filings:
            accession = str(filing.accession)
            _add_filing(reading, mapping, filing, accession, edgar.filing_index_url(filing.cik, accession))
        return reading
    from pipelines.readers.sec.xbrl import read_xbrl

    filing = read_xbrl(content, *parts)
    filing.form = document.meta.get("form") or filing.form
    if filed_on := document.meta.get("filed_on"):
        filing.filed_on = date.fromisoformat(filed_on)
    reading = SecReading(problems=filing.problems)
    accession = document.meta.get("accession") or UNKNOWN_ACCESSION + document.sha256[:12]
    _add_filing(reading, mapping, filing, accession, document.url)
    return reading


def _add_filing(
    reading: SecReading, mapping: Mapping, filing: Filing, accession: str, url: str | None
) -> None:
    try:
        reading.facts += mapping.filed_facts(filing, accession, url)
    except ValidationError as error:
        reading.problems.append(f"filing {accession}: {describe_errors(error)}")


def _listed_reports(content: bytes, mapping: Mapping) -> list[ListedReport]:
    return [
        ListedReport(
            vendor=mapping.vendor,
            accession=item.accession,
            form=item.form,
            filed_on=item.filed_on,
            report_date=item.report_date,
            in_company_facts=False,
        )
        for item in edgar.listed_filings(content)
        if mapping.accepts(item.form) and item.report_date
    ]
