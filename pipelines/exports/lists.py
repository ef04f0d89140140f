"""The who-gets-paid method, restated as spreadsheet formulas, with a row for each figure.

Which lines exist, and which are printed or filled in, is taken from the warehouse's own estimates. Every
start is worked out again from the input cells. The reconciliation needs a solver, so its moves are inputs.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from pipelines.exports.assumed import AssumptionCells
from pipelines.exports.layout import ModelSheets, blank_layout
from pipelines.exports.sheets import Cell, Input, LinkCell, SheetRow, end_headings
from pipelines.exports.terms import (
    MILLION,
    Check,
    Ends,
    Term,
    added,
    added_ends,
    greatest,
    least,
    quotient,
    require_equal,
    rounded,
    term,
)
from warehouse.figures.figure import Figure, Interval
from warehouse.money.assumptions import Assumption
from warehouse.money.estimates import USD, Estimate, Line
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.records.assumed import Allocation
from warehouse.records.grouping import grouped

DOLLARS = "{}, USD"
MOVES = "Reconciled by, {}"
_OVER_100 = "Mids pass 100%: scaled to fit"
ShareCell = Callable[[Allocation, int, Term, bool], Term]
"""Gives a share, in percent, a cell of its own for one quarter. The flag marks a remainder."""


class _Pool(NamedTuple):
    base: Ends
    left: Ends
    fit: Term
    currency: str
    check: Check


@dataclass
class Lists:
    """The sheets with a row for each figure, and those of their mids that other sheets refer to."""

    sheets: ModelSheets
    assumed: AssumptionCells
    figures: dict[str, Term] = field(default_factory=dict)
    """The vendors' figures, filled-in bases and exchange rates, by figure ID."""
    lines: dict[tuple[str, str, int], Term] = field(default_factory=dict)
    """By vendor, line and quarter. In US dollars where there is a rate."""
    remainders: set[tuple[str, str, int]] = field(default_factory=set)
    """The lines that take what the others leave of their base."""


def formula_lists(money: Money, label: Callable[[str], str], share_cell: ShareCell) -> Lists:
    """The newest quarter comes first on every sheet."""
    sheets = blank_layout()
    lists = Lists(sheets, AssumptionCells(sheets.assumptions, money, label))
    for quarter in reversed(money.quarters.values()):
        _QuarterFormulas(lists, share_cell, quarter, money.is_provisional(quarter.quarter)).write()
    lists.assumed.add_checks()
    return lists


def _require_equal(ends: Ends, figure: Figure) -> None:
    for end, wanted in zip(ends, (figure.low, figure.value, figure.high), strict=True):
        require_equal(end, wanted, figure.figure_id)


def _remainder_of(lines: list[Estimate]) -> Estimate | None:
    """Where some lines are the whole of their base: the one outside the named fabrics, or the smallest."""
    estimated = [line for line in lines if not line.is_printed]
    if len(lines) < 2 or not estimated or not all(line.per_usd for line in lines):
        return None
    chosen = min(estimated, key=lambda line: (line.record.fabric != "other", line.figure.value))
    assert chosen.remainder and chosen.per_usd
    whole = chosen.remainder.base.value / chosen.per_usd
    return chosen if abs(whole - sum(line.figure.value for line in lines)) < 1 else None


def _about(figure: Figure) -> dict[str, Cell]:
    return {"Status": figure.status, "Evidence": figure.evidence, "Figure ID": figure.figure_id}


@dataclass
class _QuarterFormulas:
    lists: Lists
    share_cell: ShareCell
    money: QuarterMoney
    is_provisional: bool
    _inputs: dict[str, Ends] = field(default_factory=dict)
    _rates: dict[str, Term] = field(default_factory=dict)
    _pools: dict[tuple[str, str], _Pool] = field(default_factory=dict)
    _lines: dict[Line, Ends] = field(default_factory=dict)
    """In US dollars."""
    _shares: dict[tuple[str, str], Ends] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.sheets, self.assumed = self.lists.sheets, self.lists.assumed
        named = (estimate for estimate in self.money.estimates if not estimate.is_pool)
        self._bases = grouped(named, lambda estimate: (estimate.record.vendor, estimate.record.base))
        self._remainders = {line.record[:2] for line in map(_remainder_of, self._bases.values()) if line}

    def write(self) -> None:
        self.lists.remainders |= {(*line, self.money.quarter) for line in self._remainders}
        for estimate in sorted(self.money.estimates, key=lambda item: item.record[:2] in self._remainders):
            self._line(estimate)
        for base in self._pools:
            self._check(*base)
        if any(estimate.record.tier == "direct" for estimate in self.money.estimates):
            for fabric in dict.fromkeys([*self.money.catalog.fabrics, *self.money.totals]):
                self._total(fabric)

    def _place(self, **slugs: str | None) -> dict[str, Cell]:
        names = {name.capitalize(): self.money.catalog.label(slug) for name, slug in slugs.items() if slug}
        return {"Quarter": self.money.label, **names}

    def _input(self, vendor: str, figure: Figure) -> Ends:
        if figure.figure_id not in self._inputs:
            row = self.sheets.inputs.add(
                {
                    **self._place(vendor=vendor),
                    **_about(figure),
                    "Figure": figure.label,
                    "Currency": figure.unit,
                    "Source": LinkCell(figure.source, figure.source_url),
                    "Published": figure.published_on,
                    "As stated, or how it follows": figure.words or figure.formula,
                }
            )
            self._inputs[figure.figure_id] = row.put_inputs("{}", figure.interval)
            self.lists.figures[figure.figure_id] = self._inputs[figure.figure_id].mid
        return self._inputs[figure.figure_id]

    def _rate(self, currency: str) -> Term:
        if currency not in self._rates:
            rate = self.money.rates[currency, self.money.quarter]
            row = self.sheets.rates.add({**self._place(), "Currency": currency, "Source": rate.source})
            self._rates[currency] = row.put("To one US dollar", Input(rate.value))
            self.lists.figures[rate.figure_id] = self._rates[currency]
        return self._rates[currency]

    def _converted(self, amount: Ends, source: str, target: str = USD) -> Ends:
        if source not in (target, USD):
            amount = amount.each(lambda end: end / self._rate(source))
        if target not in (source, USD):
            amount = amount.each(lambda end: end * self._rate(target))
        return amount

    def _allocations(self, vendor: str) -> list[Assumption[Allocation]]:
        return [row for row in self.money.allocations if row.record.vendor == vendor]

    def _assumed(self, share: Assumption[Allocation]) -> Ends:
        """In percent, with this quarter's own mid."""
        record, ends = share.record, self.assumed[share]
        if (key := (record.vendor, record.line)) not in self._shares:
            mid, is_remainder = ends.mid, key in self._remainders
            if is_remainder:
                rows = (row for row in self._allocations(record.vendor) if row.record.base == record.base)
                others = added(self._assumed(row).mid for row in rows if row is not share)
                mid = greatest(term(others.value + mid.value) - others, 0)
                self.assumed.note_remainder(share, mid)
            mid = self.share_cell(record, self.money.quarter, mid, is_remainder)
            self._shares[key] = ends._replace(mid=mid)
        return self._shares[key]

    def _pool(self, vendor: str, metric: str, result: Figure) -> _Pool:
        """`result` is any share of this base. Its inputs are the base, and then the printed lines."""
        if (vendor, metric) in self._pools:
            return self._pools[vendor, metric]
        figure, settled = result.inputs[0], self.money.settled_vendors[vendor]
        amount = self._base(vendor, metric, figure)
        shares = [row for row in self._allocations(vendor) if row.record.base == metric]
        printed = [
            (self._assumed(row), self._converted(self._input(vendor, level), level.unit, figure.unit))
            for row in shares
            if (level := settled.level_in(row.record.line, self.money.quarter)) and level in result.inputs
        ]
        row = self.sheets.bases.add(
            {**self._place(vendor=vendor, base=metric), "Currency": figure.unit, "Status": figure.status}
        )
        base = left = row.put_ends("Base {}", amount)
        mids = row.put("All mids, %", added(self._assumed(share).mid for share in shares))
        self.lists.figures[figure.figure_id] = base.mid
        rest = greatest(mids, 100)
        if printed:
            taken = added_ends([level for _, level in printed])
            left = Ends(base.low - taken.high, base.mid - taken.mid, base.high - taken.low)
            rest -= added(share.mid for share, _ in printed)
        left = row.put_ends("Left {}", left.each(lambda end: greatest(end, 0)))
        fit = row.put("Fit", quotient(100, row.put("Unprinted, %", rounded(rest, 9)), otherwise=1))
        self._pools[vendor, metric] = _Pool(base, left, fit, figure.unit, Check({_OVER_100: [mids - 100]}))
        return self._pools[vendor, metric]

    def _base(self, vendor: str, metric: str, figure: Figure) -> Ends:
        if (vendor, metric) not in self.money.filled_bases:
            return self._input(vendor, figure)
        filler = next(row for row in self._allocations(vendor) if row.record.line == metric)
        pool = self._pool(vendor, filler.record.base, figure)
        return pool.left.times(self._share(pool, filler))

    def _share(self, pool: _Pool, allocation: Assumption[Allocation]) -> Ends:
        return self._assumed(allocation).each(lambda pct: least(pct * pool.fit / 100, 1))

    def _unclaimed(self, vendor: str, base: str) -> Term:
        """A base, less those of its lines that are written so far, in US dollars."""
        pool, lines = self._pools[vendor, base], self._bases[vendor, base]
        claimed = added(self._lines[line.record].mid for line in lines if line.record in self._lines)
        return self._converted(pool.base, pool.currency).mid - claimed

    def _check(self, vendor: str, base: str) -> None:
        check, lines = self._pools[vendor, base].check, self._bases.get((vendor, base), [])
        if lines and all(line.per_usd for line in lines):
            unclaimed = self._unclaimed(vendor, base) / MILLION
            check.add("Lines pass their base", unclaimed * -1)
            for line in (line.record for line in lines if line.record[:2] in self._remainders):
                check.add("Lines fall short of their base", unclaimed)
                check.add("The remainder is below zero", self._lines[line].mid / -MILLION)
        self.assumed.note_check((row for row in self._allocations(vendor) if row.record.base == base), check)

    def _line(self, estimate: Estimate) -> None:
        record, figure, start = estimate.record, estimate.figure, estimate.start
        row = self.sheets.lines.add(
            {
                **self._place(vendor=record.vendor, line=record.line, base=record.base, fabric=record.fabric),
                **_about(figure),
                "Tier": record.tier,
                "Network": record.network,
                "Layer": record.layer,
                "Currency": estimate.currency,
                "Source": LinkCell(figure.source, figure.source_url),
            }
        )
        if estimate.is_pool:
            amount = row.put_inputs("{}, own currency", start.interval, is_solved=True)
        else:
            amount = row.put_ends("{}, own currency", self._start(row, estimate))
        if estimate.per_usd is None:
            _say_instead(row, "unconverted")
        else:
            amount = self._converted(amount, estimate.currency)
            _require_equal(amount, start)
            moved = _reconciled(row, amount, figure)
            if record[:2] in self._remainders:
                moved = moved._replace(mid=self._unclaimed(record.vendor, record.base))
                row.put(MOVES.format("mid"), moved.mid - amount.mid)
            self._lines[record] = amount = row.put_ends(DOLLARS, moved)
            self._flows(estimate, amount)
        _require_equal(amount, figure)
        self.lists.lines[record.vendor, record.line, self.money.quarter] = amount.mid

    def _start(self, row: SheetRow, estimate: Estimate) -> Ends:
        record = estimate.record
        if estimate.is_printed:
            return self._input(record.vendor, estimate.start.inputs[0])
        pool = self._pool(record.vendor, record.base, estimate.start)
        share = next(row for row in self._allocations(record.vendor) if row.record.line == record.line)
        return pool.left.times(row.put_ends("Share {}", self._share(pool, share)))

    def _flows(self, estimate: Estimate, usd: Ends) -> None:
        sold = estimate.record
        links = [
            row
            for row in self.money.links
            if (row.record.vendor, row.record.line) == (sold.vendor, sold.line)
        ]
        mids = added(self.assumed[link].mid for link in links)
        passed = {
            link.record.supplier: self.assumed[link].each(lambda pct: pct / greatest(mids, 100))
            for link in links
        }
        gone = added_ends(list(passed.values()))
        kept = Ends(*(greatest(term(1) - end, 0) if links else term(1) for end in reversed(gone)))
        self.assumed.note_check(links, Check({_OVER_100: [mids - 100]}))
        for flow in (flow for flow in self.money.flows if flow.estimate is estimate):
            row = self.sheets.flows.add(
                {
                    **self._place(vendor=sold.vendor, line=sold.line, fabric=sold.fabric),
                    "Kept by": self.money.catalog.label(flow.keeper),
                    "Figure ID": flow.figure.figure_id,
                }
            )
            share = row.put_ends("Share {}", passed.get(flow.keeper, kept))
            _require_equal(row.put_ends(DOLLARS, usd.times(share)), flow.figure)

    def _total(self, fabric: str) -> None:
        figure, missing = self.money.totals.get(fabric), self.money.missing_vendors(fabric)
        if not figure and not missing:
            return
        row = self.sheets.totals.add(
            {
                **self._place(fabric=fabric),
                **(_about(figure) if figure else {}),
                "Provisional": "provisional" if self.is_provisional else None,
                "Sellers left out": ", ".join(map(self.money.catalog.label, missing)),
            }
        )
        if not figure:
            _say_instead(row, "unknown")
            return
        lines = [item.record for item in self.money.buyer_spend if item.record.fabric == fabric]
        plain = added_ends([self._lines[line] for line in lines])
        _require_equal(row.put_ends(DOLLARS, _reconciled(row, plain, figure)), figure)
        check = Check()
        for pool in filter(None, (self._pools.get((line.vendor, line.base)) for line in lines)):
            check.include(pool.check)
        if check.faults:
            row.set("Check", check.verdict())


def _reconciled(row: SheetRow, start: Ends, figure: Figure) -> Ends:
    """The start, plus the move that the build made to each of its ends."""
    moves = figure.value - start.mid.value, figure.low - start.low.value, figure.high - start.high.value
    if all(abs(move) < 0.01 for move in moves):
        return start
    interval = Interval(*(move if abs(move) >= 0.01 else 0.0 for move in moves))
    cells = row.put_inputs(MOVES, interval, is_solved=True)
    return added_ends([start, cells]).each(lambda end: greatest(end, 0))


def _say_instead(row: SheetRow, words: str) -> None:
    """An empty cell would count as zero in a reader's own formula."""
    for heading in end_headings(DOLLARS):
        row.set(heading, words)
