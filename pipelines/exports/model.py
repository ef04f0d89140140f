"""The who-gets-paid method, restated as spreadsheet formulas.

Which lines exist, and which are printed or filled in, is taken from the warehouse's own estimates. Every
amount is then worked out again from the input cells, and must come to the warehouse's figure.
"""

from collections import defaultdict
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
from warehouse.figures.figure import Figure
from warehouse.money.assumptions import Assumption
from warehouse.money.estimates import USD, Estimate
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.records.entered import Allocation

DOLLARS = "{}, USD"


class _Pool(NamedTuple):
    base: Ends
    left: Ends
    fit: Term
    mids_pct: Term


class _EstimateCells(NamedTuple):
    estimate: Estimate
    usd: Ends
    share: Ends | None
    """None where it is printed."""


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
    _lines: dict[tuple[str, str], list[_EstimateCells]] = field(default_factory=lambda: defaultdict(list))
    """The lines in US dollars, by vendor and base."""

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

    def _share(self, pool: _Pool, allocation: Assumption[Allocation]) -> Ends:
        return self.assumed[allocation].each(lambda pct: least(pct * pool.fit / 100, 1))

    def _line(self, estimate: Estimate) -> None:
        record, figure = estimate.record, estimate.figure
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
        if estimate.is_printed:
            share, amount = None, self._input(record.vendor, figure.inputs[0])
        else:
            pool = self._pool(record.vendor, record.base, figure)
            share = row.put_ends("Share {}", self._share(pool, estimate.allocation))
            amount = pool.left.times(share)
        amount = row.put_ends("{}, own currency", amount)
        if estimate.per_usd is None:
            _say_instead(row, "unconverted")
        else:
            amount = row.put_ends(DOLLARS, self._converted(amount, estimate.currency))
            self._lines[record.vendor, record.base].append(_EstimateCells(estimate, amount, share))
            self._flows(estimate, amount)
        _require_equal(amount, figure)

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
        sums, mids = [], []
        for place, lines in self._lines.items():
            if parts := [
                x for x in lines if x.estimate.is_buyer_spend and x.estimate.record.fabric == fabric
            ]:
                sums.append(self._sum(fabric, place, parts))
                mids += [self._pools[place].mids_pct] if place in self._pools else []
        _require_equal(row.put_ends(DOLLARS, added_ends(sums)), figure)
        row.set("Check", first_fault(over_100(mids)))

    def _sum(self, fabric: str, place: tuple[str, str], parts: list[_EstimateCells]) -> Ends:
        row = self.sheets.sums.add(self._place(fabric=fabric, vendor=place[0], base=place[1]))
        plain = added_ends([part.usd for part in parts])
        shares = [part.share for part in parts if part.share]
        if len(parts) == 1 or not shares:
            return row.put_ends(DOLLARS, plain)
        # Every line of the base takes its low, and these lines then rise into the room that is left.
        room = term(1) - added(line.share.low for line in self._lines[place] if line.share)
        own = added_ends(shares)
        highest = row.put("Highest share", own.low + greatest(0, least(own.high - own.low, room)))
        pool, currency = self._pools[place], next(part.estimate.currency for part in parts if part.share)
        left, base = (self._converted(ends, currency).high for ends in (pool.left, pool.base))
        high = least(added([*(part.usd.high for part in parts if not part.share), left * highest]), base)
        floor = (plain.mid, *(part.usd.high for part in parts))
        return row.put_ends(DOLLARS, plain._replace(high=greatest(high, *floor)))


def _say_instead(row: SheetRow, words: str) -> None:
    """An empty cell would count as zero in a reader's own formula."""
    for heading in end_headings(DOLLARS):
        row.set(heading, words)
