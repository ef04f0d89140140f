"""A vendor's statements, and outsiders' splits of its lines, as linear constraints."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from warehouse.catalog import Catalog, Item
from warehouse.figures.figure import EVIDENCE_GRADES, Figure
from warehouse.money.bounds.problem import Inequality, Problem
from warehouse.records.fields import Qualifier
from warehouse.records.frozen import frozen
from warehouse.records.periods import Span
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import Key, SettledVendor

MILLION = 1e6
"""The program counts in millions, where the solver's tolerance is under a dollar."""
Place = tuple[str, int]
"""A metric and a fiscal quarter: one variable."""


class LineSplit(Item):
    """A research firm's market that is really one vendor's line, split by fabric."""

    vendor: str
    whole: str
    lines: dict[str, str]


@frozen()
class Claim:
    key: Key
    figure: Figure
    qualifier: Qualifier
    rank: int
    outsider: str | None = None
    """The research firm, for a statement that is not the vendor's own."""

    @property
    def strength(self) -> tuple[object, ...]:
        figure = self.figure
        return self.rank, not figure.hedged, figure.published_on or "", figure.figure_id

    def is_soft(self, upper: bool) -> bool:
        """Whether this end is an outsider's estimate, or our reading of how far a hedge reaches."""
        if self.outsider:
            return True
        end = self.figure.high if upper else self.figure.low
        return self.qualifier not in ("exact", "range") and not math.isclose(end, self.figure.value)


def claims_about(settled: SettledVendor, outside: list[Claim], lines: set[str] | None = None) -> list[Claim]:
    """Weakest first. With `lines`, only those that name one of them."""

    def is_wanted(key: Key) -> bool:
        return lines is None or key.metric in lines or key.of in lines

    winners = settled.winners.items()
    claims = [Claim(key, item.figure, item.qualifier, item.rank) for key, item in winners if is_wanted(key)]
    claims += [claim for claim in outside if is_wanted(claim.key)]
    return sorted(claims, key=lambda claim: claim.strength)


def outside_claims(catalog: Catalog, settled: SettledVendor, market: list[MarketStatement]) -> list[Claim]:
    """An outsider's estimate is weaker than anything that the vendor said."""
    claims = []
    splits = catalog.section("line_splits", dict[str, LineSplit]) if market else {}
    for item in market:
        row, split = item.record, splits.get(item.record.market)
        if not split or split.vendor != settled.vendor or not item.is_current or row.is_forecast:
            continue
        if row.measure == "share" and row.subject in split.lines:
            span = item.span.shifted(settled.calendar.to_fiscal(0))
            key = Key(split.lines[row.subject], "share", split.whole, span)
            rank = -1 - EVIDENCE_GRADES.index(row.evidence)
            claims.append(Claim(key, item.figure, row.qualifier, rank, catalog.label(row.publisher)))
    return claims


@dataclass
class Translation:
    """Claims in one currency as a problem, with the place of each of its variables."""

    catalog: Catalog
    settled: SettledVendor
    claims: list[Claim]
    variables: dict[Place, int] = field(default_factory=dict)
    identities: dict[int, str] = field(default_factory=dict)
    """The whole whose parts a row adds up, by row."""
    _rows: list[Inequality] = field(default_factory=list)

    def problem(self) -> Problem:
        for number, claim in enumerate(self.claims):
            for is_upper, (terms, bound) in enumerate(self._ends(claim)):
                self._add(terms, bound, number, bool(is_upper))
        self._add_identities()
        floors = tuple(-math.inf if self._is_signed(metric) else 0.0 for metric, _ in self.variables)
        return Problem(floors, tuple(self._rows))

    def _is_signed(self, metric: str) -> bool:
        return metric in self.catalog.metrics and self.catalog.metrics[metric].signed

    def _places(self, metric: str, span: Span) -> list[Place]:
        is_balance = metric in self.catalog.metrics and self.catalog.metrics[metric].kind == "balance"
        return [(metric, quarter) for quarter in ([span.last] if is_balance else span.quarters)]

    def _ends(self, claim: Claim) -> Iterator[tuple[list[tuple[Place, float]], float]]:
        """The low end and then the high one, each as: the line − a factor × another line, against a bound."""
        metric, measure, of, span = claim.key
        own = self._places(metric, Span.single(span.last) if measure == "run_rate" else span)
        other = self._places(of, span) if of else []
        if measure.startswith(("growth", "change")):
            earlier = span.shifted(-4 if measure.endswith("yoy") else -span.length)
            before = self.settled.levels.get((metric, earlier))
            from_a_loss = measure.startswith("growth") and before and before.value < 0
            if from_a_loss or not self.settled.comparable(metric, earlier.first, span.last):
                return
            other = self._places(metric, earlier)
        for end in (claim.figure.low, claim.figure.high):
            if measure == "share":
                factor, bound = end / 100, 0.0
            elif measure.startswith("growth"):
                factor, bound = 1 + end / 100, 0.0
            else:
                factor, bound = 1.0, end / MILLION / (4 if measure == "run_rate" else 1)
            yield [*((place, 1.0) for place in own), *((place, -factor) for place in other if factor)], bound

    def _add(self, terms: list[tuple[Place, float]], bound: float, claim: int | None, is_upper: bool) -> None:
        sign = -1 if is_upper else 1
        numbered = tuple(
            (self.variables.setdefault(place, len(self.variables)), sign * weight) for place, weight in terms
        )
        self._rows.append(Inequality(numbered, sign * bound, claim, is_upper))

    def _add_identities(self) -> None:
        """An identity is written for each quarter in which a statement or another identity names a member."""
        identities = self.catalog.identities(self.settled.vendor)
        named_in: dict[str, list[int]] = defaultdict(list)
        for number, (whole, parts) in enumerate(identities):
            # Where a part can be negative, the whole alone says nothing of the parts.
            for metric in parts if any(map(self._is_signed, parts)) else (whole, *parts):
                named_in[metric].append(number)
        written: set[tuple[int, int]] = set()
        pending = list(self.variables)
        for metric, quarter in pending:
            for number in named_in[metric]:
                if (number, quarter) not in written:
                    written.add((number, quarter))
                    whole, parts = identities[number]
                    terms = [((whole, quarter), 1.0), *(((part, quarter), -1.0) for part in parts)]
                    pending += [place for place, _ in terms if place not in self.variables]
                    for is_upper in (False, True):
                        self.identities[len(self._rows)] = whole
                        self._add(terms, 0.0, None, is_upper)
