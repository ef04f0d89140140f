"""Records that the product itself writes, as opposed to those that a person can enter."""

from datetime import date
from operator import attrgetter

from warehouse.records.entered import Record
from warehouse.records.fields import Name, Number


class FiledFact(Record):
    """One XBRL fact that the catalog maps to a metric, as one filing gave it."""

    kind = "filed_fact"
    date_field = "filed_on"

    vendor: Name
    metric: Name
    concept: Name
    member: str | None = None
    period_start: date | None = None
    period_end: date
    value: Number
    decimals: int | None = None
    """XBRL's accuracy: −6 is to the nearest million. Company facts do not give it."""
    currency: Name
    accession: Name
    """For a saved file that names none, `saved-` and the start of the file's hash."""
    form: Name
    filed_on: date | None = None
    fiscal_year: int | None = None
    """The year that the filing gives itself. It names the filer's years, and never places a fact."""
    source_url: str | None = None


fact_identity = attrgetter("accession", "metric", "concept", "member", "period_start", "period_end", "value")
"""What two copies of one filed fact share."""


class MonthlyRevenue(Record):
    """One whole month's revenue, as a stock exchange published it."""

    kind = "monthly_revenue"

    vendor: Name
    month_end: date
    thousands: Number
    currency: Name
    published_on: date
    source: Name
    source_url: str | None = None


class Top500Count(Record):
    kind = "top500_count"

    edition: Name
    family: Name
    systems: int
    performance_share_pct: float
    published_on: str
    source: Name
    source_url: str | None = None


class ListedReport(Record):
    """A periodic report that is known to exist, at a vendor whose company facts are stored."""

    kind = "listed_report"
    date_field = "filed_on"

    vendor: Name
    accession: Name
    form: Name
    filed_on: date
    report_date: date
    in_company_facts: bool
