"""One seller's sheet: what it reports and guides to, and its money lines, past and projected.

Quarters are calendar ones, and amounts are millions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isclose

from pipelines.exports.drivers import DriverCells
from pipelines.exports.grid import Grid
from pipelines.exports.lists import Lists
from pipelines.exports.rules import Rules
from pipelines.exports.seller_layout import LAYERS, Block
from pipelines.exports.sheets import Input
from pipelines.exports.terms import MILLION, Check, Term, absolute, added, least, require_equal, rounded, term
from warehouse.figures.figure import Figure
from warehouse.guidance.projection import Projection
from warehouse.money.assumptions import covering
from warehouse.money.estimates import USD, Estimate, Line
from warehouse.outlook.forward import Outlook
from warehouse.outlook.mix import Place, cells_of
from warehouse.outlook.series import latest_rate
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span


@dataclass
class Seller:
    vendor: str
    grid: Grid
    workings: Grid
    outlook: Outlook
    lists: Lists
    drivers: DriverCells

    def __post_init__(self) -> None:
        money = self.outlook.money
        self._projector = money.projectors.get(self.vendor)
        self._blocks = [key[0] for key in self.grid.rows if isinstance(key, tuple) and key[1] == "amount"]
        self.metrics = list(dict.fromkeys(block.metric for block in self._blocks))
        self._rates: dict[str, Term] = {}
        self.past: dict[str, dict[int, Estimate]] = {}
        """By line. After the default quarter, only what the seller has reported."""
        for quarter, paid in money.quarters.items():
            for item in (item for item in paid.estimates if item.record.vendor == self.vendor):
                if not (money.is_provisional(quarter) and (item.is_late or item.is_pool)):
                    self.past.setdefault(item.record.line, {})[quarter] = item

    def record(self, line: str, quarter: int) -> Line:
        """The line as it was then, or as it last was."""
        return (self.past[line].get(quarter) or self.past[line][max(self.past[line])]).record

    def _path(self, line: str) -> Mapping[int, Projection]:
        series = self.outlook.series.get((self.vendor, line))
        return series.projections if series and series.line and series.calendar else {}

    def _figure(self, metric: str, quarter: int) -> Figure | None:
        if not self._projector:
            return None
        return self._projector.figure(metric, self._projector.settled.calendar.to_fiscal(quarter))

    def _currency(self, metric: str) -> str:
        history = self._projector.history(metric) if self._projector else {}
        return history[max(history)].unit if history else USD

    def reported(self, metric: str, quarter: int) -> Term | None:
        """A line of the seller's own accounts, as far as guidance carries it, in its own currency."""
        block, figure = Block(metric, False), self._figure(metric, quarter)
        if not figure or not self._projector:
            return None
        if (block, "amount") not in self.grid.rows or figure.unit != self._currency(metric):
            return term(figure.value / MILLION)
        if found := self.grid.get((block, "amount"), quarter):
            return found
        to_calendar = self._projector.settled.calendar.to_calendar
        path = {to_calendar(fiscal): item for fiscal, item in self._projector.path(metric).items()}
        if figure.status in ("estimated", "projected"):
            self.grid.rows[block, "amount"].unreported.add(quarter)
        number: Term | Input = Input(figure.value / MILLION)
        if quarter in path:
            parent = self._projector.parent(metric)
            number = self._projected(block, path, quarter, parent, lambda own: self.reported(metric, own))
        elif listed := self.lists.figures.get(figure.figure_id):
            number = listed / MILLION
        return self.grid.put((block, "amount"), quarter, number)

    def _projected(
        self,
        block: Block,
        path: Mapping[int, Projection],
        quarter: int,
        parent: str | None,
        own: Callable[[int], Term | None],
    ) -> Term | Input:
        assert self._projector
        projection = path[quarter]

        def parent_then(metric: str, when: int) -> Term | None:
            estimate = self.past[block.metric].get(when) if block.is_line else None
            if estimate and estimate.is_late and estimate.remainder and estimate.record.base == metric:
                return self.lists.figures[estimate.remainder.base.figure_id] / MILLION
            return self.reported(metric, when)

        def assumed_pct(when: int) -> Term:
            rows = covering(self.outlook.money.allocations, when)
            [share] = (row for row in rows if row.figure is projection.assumed)
            return self.grid.invite((block, "assumed"), when, self.lists.assumed[share].mid / 100) * 100

        sheets = self.grid, self.workings, self.drivers
        rules = Rules(*sheets, self._projector, block, path, own, self.reported, parent_then, assumed_pct)
        if not (amount := rules.formula(quarter)):
            return Input(projection.figure.value / MILLION)
        ceiling = self._figure(parent, quarter) if parent else None
        is_within = projection.parent == parent and projection.factor <= 1
        if parent and ceiling and ceiling.unit == projection.figure.unit and not is_within:
            amount = least(amount, *filter(None, [self.reported(parent, quarter)]))
        require_equal(amount, projection.figure.value, projection.figure.figure_id, MILLION)
        return amount

    def _per_usd(self, line: str, currency: str, quarter: int) -> Term | None:
        if not (rate := latest_rate(self.outlook.rates, currency, quarter)):
            return None
        key = Block(line, True), "per_usd"
        if not (found := self.grid.get(key, quarter)):
            known = self.lists.figures.get(rate.figure_id) or self._rates.get(rate.figure_id)
            found = self.grid.put(key, quarter, known or Input(rate.value))
            self._rates.setdefault(rate.figure_id, found)
        return found

    def _in_usd(self, line: str, amount: Term | None, currency: str, quarter: int) -> Term | None:
        if currency == USD or not amount:
            return amount
        rate = self._per_usd(line, currency, quarter)
        return amount / rate if rate else None

    def _siblings(self, base: str, quarter: int) -> list[str]:
        lines = (line for line in self.past if quarter in self.past[line] or quarter in self._path(line))
        return [line for line in lines if self.record(line, quarter).base == base]

    def _is_remainder(self, line: str, quarter: int) -> bool:
        return (self.vendor, line, min(quarter, max(self.past[line]))) in self.lists.remainders

    def _own_figure(self, line: str, quarter: int) -> Figure:
        estimate = self.past[line].get(quarter)
        return estimate.figure if estimate else self._path(line)[quarter].figure

    def _remainder(self, line: str, quarter: int) -> Term | None:
        """What the other lines leave, where the lines are the whole of their base."""
        base = self.record(line, quarter).base
        if not self._is_remainder(line, quarter) or not (whole := self._figure(base, quarter)):
            return None
        lines = self._siblings(base, quarter)
        figures = [self._own_figure(other, quarter) for other in lines]
        if any(figure.unit != whole.unit for figure in figures):
            return None
        if not isclose(sum(figure.value for figure in figures), whole.value, rel_tol=0, abs_tol=1):
            return None
        others = added(filter(None, (self.own(other, quarter) for other in lines if other != line)))
        return (self.reported(base, quarter) or term(whole.value / MILLION)) - others

    def own(self, line: str, quarter: int) -> Term | None:
        """A money line in its own currency, before the mix shifts."""
        block, estimate, path = Block(line, True), self.past[line].get(quarter), self._path(line)
        if estimate and estimate.currency == USD:
            return self.unmixed_usd(line, quarter)
        if found := self.grid.get((block, "own"), quarter):
            return found
        number: Term | Input
        if estimate:
            usd, rate = self.unmixed_usd(line, quarter), self._per_usd(line, estimate.currency, quarter)
            number = usd * rate if usd and rate else self.lists.lines[self.vendor, line, quarter] / MILLION
        elif quarter in path:
            number = self._remainder(line, quarter) or self._projected(
                block, path, quarter, self.record(line, quarter).base, lambda when: self.own(line, when)
            )
        else:
            return None
        return self.grid.put((block, "own"), quarter, number)

    def unmixed_usd(self, line: str, quarter: int) -> Term | None:
        key, estimate = (Block(line, True), "amount"), self.past[line].get(quarter)
        if estimate and estimate.per_usd:
            if found := self.grid.get(key, quarter):
                return found
            listed = self.lists.lines[self.vendor, line, quarter] / MILLION
            return self.grid.put(key, quarter, self._remainder(line, quarter) or listed)
        if projection := self._path(line).get(quarter):
            return self._in_usd(line, self.own(line, quarter), projection.figure.unit, quarter)
        return None

    def ceiling_usd(self, line: str, quarter: int) -> Term | None:
        base = self.record(line, quarter).base
        figure = self._figure(base, quarter)
        return self._in_usd(line, self.reported(base, quarter), figure.unit, quarter) if figure else None

    def layer_shares(self, line: str, quarter: int) -> dict[Place, Term | None]:
        """How a past line divides, as reconciled. None is the whole line."""
        paid = cells_of(self.outlook.money.quarters[quarter])
        cells = {place: usd for place, usd in paid.items() if place[3:] == (self.vendor, line)}
        if len(cells) < 2:
            return dict.fromkeys(cells)
        (switches, rest), key, whole = cells, (Block(line, True), "switch_share"), sum(cells.values())
        solved = Input(cells[switches] / whole if whole else 0.5, (0, 1), is_solved=True)
        share = self.grid.get(key, quarter) or self.grid.put(key, quarter, solved)
        return {switches: share, rest: term(1) - share}

    def put_projected(self, line: str, quarter: int, usd: Term) -> None:
        """As the mix leaves it."""
        if wanted := self.outlook.usd[self.vendor, line].get(quarter):
            require_equal(usd, wanted.value, f"outlook.base.{self.vendor}.{line}", MILLION)
            self.grid.put((Block(line, True), "amount"), quarter, usd)

    def finish(self, cells: Mapping[int, Mapping[Place, Term]]) -> None:
        """Fills in all that no other sheet needs. `cells` is buyer spend, of every seller."""
        grid, blocks = self.grid, self._blocks
        for quarter in grid.quarters:
            for line in self.past:
                self.own(line, quarter)
                usd = self.unmixed_usd(line, quarter)
                if usd and not grid.get((Block(line, True), "amount"), quarter):
                    self.put_projected(line, quarter, usd)
            for block in (block for block in blocks if not block.is_line):
                self.reported(block.metric, quarter)
            self._put_totals(quarter)
            self._put_rests(quarter)
        for tier in ("direct", "upstream"):
            grid.add_up_years(tier)
            grid.put_growth(tier)
        for block in blocks:
            grid.add_up_years((block, "amount"))
            grid.put_growth((block, "amount"), on_the_quarter=False)
            if not block.is_line:
                self._describe_reported(block)
            elif block.metric in self.past:
                self._describe_line(block)
                self._put_layers(block, cells)
        self._date_columns()

    def _put_totals(self, quarter: int) -> None:
        """A total is unknown while any line that is sold then is."""
        rows = (row.record for row in covering(self.outlook.money.allocations, quarter))
        sold = {row.line: row.tier for row in rows if row.vendor == self.vendor and row.fabric}
        for tier, lines in grouped(sold or self.past, lambda line: sold.get(line, "direct")).items():
            amounts = [self.grid.get((Block(line, True), "amount"), quarter) for line in lines]
            if all(amounts):
                self.grid.put(tier, quarter, added(filter(None, amounts)))

    def _put_rests(self, quarter: int) -> None:
        check = Check()
        for base in dict.fromkeys(self.record(line, quarter).base for line in self.past):
            block, lines = Block(base, False), self._siblings(base, quarter)
            whole, currency = self.grid.get((block, "amount"), quarter), self._currency(base)
            if whole and lines and all(self._line_currency(line, quarter) == currency for line in lines):
                amounts = {line: own for line in lines if (own := self.own(line, quarter))}
                rest = self.grid.put((block, "rest"), quarter, rounded(whole - added(amounts.values()), 6))
                check.add("Over", rest * -1)
                for line in (line for line in amounts if self._remainder(line, quarter)):
                    check.add("Over", amounts[line] * -1)
                    check.add("Short", absolute(rest))
        if check.faults:
            self.grid.set("check", quarter, check.verdict())

    def _line_currency(self, line: str, quarter: int) -> str:
        estimate = self.past[line].get(quarter)
        return estimate.currency if estimate else self._path(line)[quarter].figure.unit

    def _name_shares(self, block: Block, whole: str | None) -> None:
        for part in ("assumed", "share"):
            self.grid.rows[
                block, part
            ].label += f" of {self.outlook.catalog.label(whole) if whole else 'its base'}"

    def _describe_reported(self, block: Block) -> None:
        if not self._projector:
            return
        grid, metric, calendar = self.grid, block.metric, self._projector.settled.calendar
        currency = self._currency(metric)
        if currency != USD:
            grid.rows[block, "amount"].label += f", {currency} millions"
        for guide, _ in self._projector.guidance.past(metric):
            if guide.unit == currency:
                grid.put(
                    (block, "guide"), calendar.to_calendar(guide.span.last), Input(guide.value / MILLION)
                )
        grid.put_ratios((block, "beat"), (block, "amount"), (block, "guide"))
        grid.add_up_years((block, "rest"))
        fills = (row.record for row in self.outlook.money.allocations if not row.record.fabric)
        wholes = {row.base for row in fills if (row.vendor, row.line) == (self.vendor, metric)}
        wholes |= {item.parent for item in self._projector.path(metric).values() if item.parent}
        if len(wholes) == 1:
            grid.put_ratios((block, "share"), (block, "amount"), (Block(min(wholes), False), "amount"))
        self._name_shares(block, min(wholes) if len(wholes) == 1 else None)

    def _describe_line(self, block: Block) -> None:
        grid, past, name = self.grid, self.past[block.metric], self.outlook.catalog.label
        last, bases = past[max(past)], {item.record.base for item in past.values()}
        fabric = "remainder" if self._is_remainder(block.metric, max(past)) else name(str(last.record.fabric))
        if fabric not in grid.rows[block, "amount"].label:
            grid.rows[block, "amount"].label += f" ({fabric})"
        if last.currency != USD:
            grid.rows[block, "own"].label += f", {last.currency} millions"
        if len(bases) == 1 and last.currency == self._currency(last.record.base):
            whole = Block(last.record.base, False), "amount"
            grid.put_ratios((block, "share"), (block, "own"), whole)
            if last.currency == USD:
                grid.put_ratios((block, "share"), (block, "amount"), whole, until=max(past))
        self._name_shares(block, last.record.base if len(bases) == 1 else None)

    def _put_layers(self, block: Block, cells: Mapping[int, Mapping[Place, Term]]) -> None:
        key = self.vendor, block.metric
        own = [(q, p.layer, usd) for q, spend in cells.items() for p, usd in spend.items() if p[3:] == key]
        if len({layer for _, layer, _ in own}) > 1:
            for (quarter, layer), parts in grouped(own, lambda cell: cell[:2]).items():
                self.grid.put((block, layer), quarter, added(usd for *_, usd in parts))
            for layer in LAYERS:
                self.grid.add_up_years((block, layer))

    def _date_columns(self) -> None:
        reported = (q for line in self.past.values() for q, item in line.items() if not item.is_late)
        self.grid.last_actual = max(reported, default=0)
        if self._projector and (calendar := self._projector.settled.calendar).to_fiscal(0):
            for quarter in self.grid.quarters:
                self.grid.set("fiscal", quarter, Span.single(calendar.to_fiscal(quarter)).fiscal_label)
