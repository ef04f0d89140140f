"""A filing's facts to the catalog's metrics. Concepts and members match by whole name, never by part."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from pipelines.readers.sec.facts import Fact, Filing
from warehouse.catalog import Catalog
from warehouse.records.extracted import FiledFact
from warehouse.records.fields import YEARS

_LOOK_BACK = timedelta(days=400)
_CURRENCY = re.compile(r"[A-Z]{3}")
_LARGEST = 10**18


class RevenueMember(NamedTuple):
    """One series of revenue below the company's total."""

    axis: str
    member: str


class Mapping:
    """Where one vendor's filings keep each metric."""

    def __init__(self, catalog: Catalog, vendor: str) -> None:
        self.vendor, self._xbrl = vendor, catalog.xbrl
        self._balances = {slug for slug, metric in catalog.metrics.items() if metric.kind == "balance"}
        entry = catalog.vendors[vendor]
        self._by_concept: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._by_member: dict[str, list[str]] = defaultdict(list)
        for slug in catalog.metrics if vendor in catalog.sellers else entry.concepts:
            metric = catalog.metrics[slug]
            for name in entry.concepts.get(slug, metric.concepts):
                concept, _, member = name.removesuffix("]").partition("[")
                self._by_concept[concept, member or None].append(slug)
            # Filers change a member's case from year to year.
            for member in entry.members.get(slug, metric.members):
                self._by_member[member.casefold()].append(slug)
        self._revenue_concepts = set(entry.concepts.get("revenue", catalog.metrics["revenue"].concepts))
        self.concepts = sorted({concept for concept, _ in self._by_concept})

    @property
    def signature(self) -> tuple[object, ...]:
        """All that the result depends on, for a cache key."""
        return self.vendor, self._by_concept, self._by_member, self._xbrl, sorted(self._balances)

    def accepts(self, form: str) -> bool:
        return form.removesuffix("/A") in self._xbrl.forms

    def metrics_of(self, member: str) -> list[str]:
        return self._by_member.get(member.casefold(), [])

    def revenue_line(self, fact: Fact) -> RevenueMember | None:
        if fact.concept not in self._revenue_concepts or fact.start is None:
            return None
        dimensions = [
            RevenueMember(*pair) for pair in fact.dimensions if pair[1] not in self._xbrl.neutral_members
        ]
        return dimensions[0] if len(dimensions) == 1 and dimensions[0].axis in self._xbrl.line_axes else None

    def filed_facts(self, filing: Filing, accession: str, url: str | None) -> list[FiledFact]:
        if not self.accepts(filing.form):
            return []
        earliest = self._xbrl.since - _LOOK_BACK
        found = [
            (metric, member, fact)
            for fact in filing.facts
            if earliest <= fact.end and fact.end.year in YEARS and abs(fact.value) < _LARGEST
            for metric, member in self._places(fact)
            if (fact.start is None) == (metric in self._balances) and _CURRENCY.fullmatch(fact.unit)
        ]
        # A foreign filer adds a translation of its latest year into dollars, for convenience.
        counts = Counter(fact.unit for _, _, fact in found)
        currency = max(counts, key=lambda unit: (counts[unit], unit != "USD", unit), default=None)
        return [
            FiledFact(
                vendor=self.vendor,
                metric=metric,
                concept=fact.concept,
                member=member,
                period_start=fact.start,
                period_end=fact.end,
                value=int(fact.value) if fact.value == int(fact.value) else fact.value,
                decimals=fact.decimals,
                currency=fact.unit,
                accession=accession,
                form=filing.form,
                filed_on=filing.filed_on,
                fiscal_year=filing.fiscal_year,
                source_url=url,
            )
            for metric, member, fact in _without_qualified_copies(found)
            if fact.unit == currency
        ]

    def _places(self, fact: Fact) -> Iterator[tuple[str, str | None]]:
        if len(fact.dimensions) <= 1:
            # The sum of the operating segments is not the company's total, so a total has no member at all.
            member = fact.dimensions[0][1] if fact.dimensions else None
            yield from ((metric, member) for metric in self._by_concept.get((fact.concept, member), ()))
        if fact.dimensions and (line := self.revenue_line(fact)):
            yield from ((metric, line.member) for metric in self.metrics_of(line.member))


_Found = tuple[str, str | None, Fact]


def _without_qualified_copies(found: list[_Found]) -> list[_Found]:
    """A line given both plainly and for "operating segments" may include internal sales in the second."""

    def place(item: _Found) -> tuple[str, str | None, date | None, date]:
        return item[0], item[1], item[2].start, item[2].end

    plain = {place(item) for item in found if len(item[2].dimensions) <= 1}
    return [item for item in found if len(item[2].dimensions) <= 1 or place(item) not in plain]
