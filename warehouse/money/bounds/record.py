"""Each vendor's bounds, with the statements that hold them and those that contradict each other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.home.cache import Cache, fingerprint
from warehouse.money.bounds.problem import End, Problem, Solution
from warehouse.money.bounds.statements import MILLION, Claim, Translation, claims_about, outside_claims
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


class Bound(NamedTuple):
    value: float | None
    """In whole units of the currency. None where nothing holds it."""
    claims: tuple[tuple[Claim, bool], ...] = ()
    """The statements that hold it, each with whether it is soft at the end that does."""
    wholes: tuple[str, ...] = ()
    """The metrics whose parts adding up helps to hold it."""

    @property
    def is_soft(self) -> bool:
        return any(soft for _, soft in self.claims)


class Contradiction(NamedTuple):
    claims: list[Claim]
    """Weakest first."""
    is_smallest: bool


class Allowed(NamedTuple):
    low: Bound
    high: Bound
    currency: str
    left_out: tuple[Claim, ...]
    """Statements that these bounds do without, because others contradict them."""

    @property
    def width(self) -> float:
        return (
            math.inf
            if self.low.value is None or self.high.value is None
            else self.high.value - self.low.value
        )


@dataclass
class SolvedRecord:
    statements: int
    allowed: dict[tuple[str, int], Allowed] = field(default_factory=dict)
    """By metric and calendar quarter."""
    contradictions: list[Contradiction] = field(default_factory=list)
    swept: list[Claim] = field(default_factory=list)
    """Left out all at once, where contradictions were too many to name."""


@dataclass(frozen=True)
class VendorBounds:
    """Solved when first asked for, which is never if all that is made from it can be reused."""

    catalog: Catalog
    settled: SettledVendor
    outside: list[Claim]
    cache: Cache

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(record_bounds, self.catalog, self.settled, self.outside)

    @cached_property
    def solved(self) -> SolvedRecord:
        claims = claims_about(self.settled, self.outside)
        found = SolvedRecord(len(claims))
        # No program mixes currencies; a rate or a share serves in each.
        currencies = Counter(claim.figure.unit for claim in claims if claim.figure.unit != "percent")
        for currency in sorted(currencies) or [self.catalog.vendors[self.settled.vendor].currency]:
            usable = [claim for claim in claims if claim.figure.unit in (currency, "percent")]
            _solve_into(found, Translation(self.catalog, self.settled, usable), currency, self.cache)
        return found

    def of_metric(self, metric: str) -> dict[int, Allowed]:
        """By calendar quarter."""
        return self.cache.reuse(_of_metric, self, metric)


def _of_metric(bounds: VendorBounds, metric: str) -> dict[int, Allowed]:
    return {quarter: item for (name, quarter), item in bounds.solved.allowed.items() if name == metric}


def record_bounds(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> dict[str, VendorBounds]:
    """For every vendor that has statements."""
    return {
        vendor: VendorBounds(inputs.catalog, settled, outside, inputs.cache)
        for vendor, settled in settled_vendors.items()
        if (outside := outside_claims(inputs.catalog, settled, market)) or settled.winners
    }


def _solve_into(bounds: SolvedRecord, translation: Translation, currency: str, cache: Cache) -> None:
    problem, claims = translation.problem(), translation.claims
    solution = cache.reuse(_solve, problem)
    left_out: dict[int, list[Claim]] = defaultdict(list)
    for members, variables, is_smallest in solution.conflicts:
        bounds.contradictions.append(Contradiction([claims[member] for member in members], is_smallest))
        for variable in variables:
            left_out[variable].append(claims[members[0]])
    bounds.swept += [claims[member] for conflict in solution.swept for member in conflict.statements]
    for (metric, fiscal), variable in translation.variables.items():
        low, high = (_bound(translation, problem, ends[variable]) for ends in (solution.lows, solution.highs))
        allowed = Allowed(low, high, currency, tuple(left_out.get(variable, ())))
        place = metric, translation.settled.calendar.to_calendar(fiscal)
        if place not in bounds.allowed or allowed.width < bounds.allowed[place].width:
            bounds.allowed[place] = allowed


def _solve(problem: Problem) -> Solution:
    from warehouse.money.bounds.solver import solve

    return solve(problem)


def _bound(translation: Translation, problem: Problem, end: End) -> Bound:
    if end.value is None:
        return Bound(None)
    wholes = dict.fromkeys(translation.identities[row] for row in end.rows if row in translation.identities)
    # Adding zero turns a minus zero into zero.
    return Bound(
        round(end.value * MILLION, 2) + 0.0, tuple(_holders(translation, problem, end)), tuple(wholes)
    )


def _holders(translation: Translation, problem: Problem, end: End) -> Iterator[tuple[Claim, bool]]:
    for row in end.rows:
        _, _, statement, is_upper = problem.rows[row]
        if statement is not None:
            claim = translation.claims[statement]
            yield claim, claim.is_soft(is_upper)
