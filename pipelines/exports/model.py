"""The who-gets-paid method, restated as spreadsheet formulas.

Which lines exist, and which are printed or filled in, is taken from the warehouse's own estimates. Every
start is worked out again from the input cells. The reconciliation needs a solver, so its moves are inputs.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import isclose
from typing import NamedTuple

from pipelines.exports.assumed import AssumptionCells, over_100
from pipelines.exports.layout import ModelSheets, blank_layout
from pipelines.exports.sheets import Cell, Input, LinkCell, SheetRow, end_headings
from pipelines.exports.terms import (
    Ends,
    Term,
    added,
    added_ends,
    first_fault,
    greatest,
    least,
    quotient_or_one,
    rounded,
    term,
)
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure, Interval
from warehouse.money.assumptions import Assumption, Share
from warehouse.money.estimates import USD, Estimate, Line
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.records.entered import Allocation

DOLLARS = "{}, USD"
MOVES = "Reconciled by, {}"


class _Pool(NamedTuple):
    base: Ends
    left: Ends
    fit: Term
    mids_pct: Term


def formula_model(money: Money, label: Callable[[str], str]) -> ModelSheets:
    """The newest quarter comes first on every sheet."""
    layout = blank_layout()
    assumed = AssumptionCells(layout.assumptions, money, label)
    for quarter in reversed(money.quarters.values()):
        _QuarterFormulas(layout, assumed, quarter, money.is_provisional(quarter.quarter)).write()
    assumed.add_checks()
    return layout


def _require_equal(ends: Ends, figure: Figure) -> None:
    for end, wanted in zip(ends, (figure.low, figure.value, figure.high), strict=True):
        if not isclose(end.value, wanted, rel_tol=1e-9, abs_tol=0.01):
            raise FabricscopeError(
                f"The workbook's formulas give {end.value:,.0f} for {figure.figure_id}, and the warehouse "
                f"{wanted:,.0f}, so no workbook was made. The views can still be exported as CSV."
            )


def _about(figure: Figure) -> dict[str, Cell]:
    return {"Status": figure.status, "Evidence": figure.evidence, "Figure ID": figure.figure_id}


@dataclass
class _QuarterFormulas:
    sheets: ModelSheets
    assumed: AssumptionCells
    money: QuarterMoney
    is_provisional: bool
    _inputs: dict[str, Ends] = field(default_factory=dict)
    _rates: dict[str, Term] = field(default_factory=dict)
    _pools: dict[tuple[str, str], _Pool] = field(default_factory=dict)
    _lines: dict[Line, Ends] = field(default_factory=dict)
    """In US dollars."""

    def write(self) -> None:
        for estimate in self.money.estimates:
            self._line(estimate)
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
        return self._inputs[figure.figure_id]

    def _rate(self, currency: str) -> Term:
        if currency not in self._rates:
            rate = self.money.rates[currency, self.money.quarter]
            row = self.sheets.rates.add({**self._place(), "Currency": currency, "Source": rate.source})
            self._rates[currency] = row.put("To one US dollar", Input(rate.value))
        return self._rates[currency]

    def _converted(self, amount: Ends, source: str, target: str = USD) -> Ends:
        if source not in (target, USD):
            amount = amount.each(lambda end: end / self._rate(source))
        if target not in (source, USD):
            amount = amount.each(lambda end: end * self._rate(target))
        return amount

    def _allocations(self, vendor: str) -> list[Assumption[Allocation]]:
        return [row for row in self.money.allocations if row.record.vendor == vendor]

    def _pool(self, vendor: str, metric: str, result: Figure) -> _Pool:
        """`result` is any share of this base. Its inputs are the base, and then the printed lines."""
        if (vendor, metric) in self._pools:
            return self._pools[vendor, metric]
        figure, settled = result.inputs[0], self.money.settled_vendors[vendor]
        amount = self._base(vendor, metric, figure)
        shares = [row for row in self._allocations(vendor) if row.record.base == metric]
        printed = [
            (self.assumed[row], self._converted(self._input(vendor, level), level.unit, figure.unit))
            for row in shares
            if (level := settled.level_in(row.record.line, self.money.quarter)) and level in result.inputs
        ]
        row = self.sheets.bases.add(
            {**self._place(vendor=vendor, base=metric), "Currency": figure.unit, "Status": figure.status}
        )
        base = left = row.put_ends("Base {}", amount)
        mids = row.put("All mids, %", added(self.assumed[share].mid for share in shares))
        rest = greatest(mids, 100)
        if printed:
            taken = added_ends([level for _, level in printed])
            left = Ends(base.low - taken.high, base.mid - taken.mid, base.high - taken.low)
            rest -= added(share.mid for share, _ in printed)
        left = row.put_ends("Left {}", left.each(lambda end: greatest(end, 0)))
        fit = row.put("Fit", quotient_or_one(100, row.put("Unprinted, %", rounded(rest, 9))))
        self.assumed.note_sum(shares, mids)
        self._pools[vendor, metric] = _Pool(base, left, fit, mids)
        return self._pools[vendor, metric]

    def _base(self, vendor: str, metric: str, figure: Figure) -> Ends:
        if (vendor, metric) not in self.money.filled_bases:
            return self._input(vendor, figure)
        filler = next(row for row in self._allocations(vendor) if row.record.line == metric)
        pool = self._pool(vendor, filler.record.base, figure)
        return pool.left.times(self._share(pool, filler))

    def _share(self, pool: _Pool, allocation: Share) -> Ends:
        return self.assumed[allocation].each(lambda pct: least(pct * pool.fit / 100, 1))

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
            amount = row.put_inputs("{}, own currency", start.interval)
        else:
            amount = row.put_ends("{}, own currency", self._start(row, estimate))
        if estimate.per_usd is None:
            _say_instead(row, "unconverted")
        else:
            amount = self._converted(amount, estimate.currency)
            _require_equal(amount, start)
            self._lines[record] = amount = row.put_ends(DOLLARS, _reconciled(row, amount, figure))
            self._flows(estimate, amount)
        _require_equal(amount, figure)

    def _start(self, row: SheetRow, estimate: Estimate) -> Ends:
        record = estimate.record
        if estimate.is_printed:
            return self._input(record.vendor, estimate.start.inputs[0])
        pool = self._pool(record.vendor, record.base, estimate.start)
        return pool.left.times(row.put_ends("Share {}", self._share(pool, estimate.assumption)))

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
        self.assumed.note_sum(links, mids)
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
        bases = dict.fromkeys((line.vendor, line.base) for line in lines)
        if mids := [self._pools[base].mids_pct for base in bases if base in self._pools]:
            row.set("Check", first_fault(over_100(mids)))


def _reconciled(row: SheetRow, start: Ends, figure: Figure) -> Ends:
    """The start, plus the move that the build made to each of its ends."""
    moves = figure.value - start.mid.value, figure.low - start.low.value, figure.high - start.high.value
    if all(abs(move) < 0.01 for move in moves):
        return start
    cells = row.put_inputs(MOVES, Interval(*(move if abs(move) >= 0.01 else 0.0 for move in moves)))
    return added_ends([start, cells]).each(lambda end: greatest(end, 0))


def _say_instead(row: SheetRow, words: str) -> None:
    """An empty cell would count as zero in a reader's own formula."""
    for heading in end_headings(DOLLARS):
        row.set(heading, words)
