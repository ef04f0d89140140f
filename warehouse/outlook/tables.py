"""The outlook, as the tables that the SQL models read."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from warehouse.database.lineage import reuse_tables
from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.guidance.settings import outlook_settings
from warehouse.home.cache import fingerprint
from warehouse.money.assumptions import STALE_AFTER_DAYS
from warehouse.money.money_map import ALL
from warehouse.money.quarters import Money, money_fingerprint
from warehouse.outlook.backtest import BeatRecord, Evidence, Replay, backtest_tables
from warehouse.outlook.beside import Comparison, Forecast, comparisons, forecasts
from warehouse.outlook.capex import Intensity, capex_intensity, soaring
from warehouse.outlook.drivers import drivers_in_force
from warehouse.outlook.figures import OutlookFigures
from warehouse.outlook.forward import project
from warehouse.records.assumed import Driver
from warehouse.records.estimates import Estimate
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_label
from warehouse.settle.estimates import latest_estimates
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import vendor_rows
from warehouse.stores.inputs import Inputs


class _Line(NamedTuple):
    scenario: str
    quarter: str
    vendor: str
    metric: str
    method: str
    fiscal_period: str | None
    fabric: str | None
    tier: str | None
    is_stale: bool
    guide: Figure | None
    figure: Figure


class _Year(NamedTuple):
    scenario: str
    year: int
    vendor: str
    metric: str
    tier: str | None
    projected_quarters: int
    figure: Figure


class _Cell(NamedTuple):
    scenario: str
    quarter: str
    fabric: str
    layer: str
    seller: str
    figure: Figure


class _Total(NamedTuple):
    scenario: str
    period: str
    cut: str
    part: str
    projected_quarters: int
    figure: Figure


class _Warning(NamedTuple):
    vendor: str | None
    detail: str
    bears_on_spend: bool


class _Driver(NamedTuple):
    driver: str
    year: int | None
    set_on: date
    basis: str
    rationale: str
    origin: str
    ledger_id: str | None
    who: str | None
    is_stale: bool
    figure: Figure


@dataclass(frozen=True)
class _Stage:
    inputs: Inputs
    money: Money
    statements: list[MarketStatement]

    @property
    def fingerprint(self) -> str:
        """Of all that the money and the outlook are made from."""
        money = money_fingerprint(self.inputs, (item.settled for item in self.money.projectors.values()))
        return fingerprint(money, self.inputs.of(Driver), self.inputs.of(Estimate))


def outlook_tables(inputs: Inputs, statements: list[MarketStatement], money: Money) -> list[Table]:
    return [
        *reuse_tables(inputs.cache, _tables, _Stage(inputs, money, statements)),
        *_backtests(inputs, money),
        Table("drivers", _Driver, list(_drivers(inputs))),
    ]


def _backtests(inputs: Inputs, money: Money) -> Iterator[Table]:
    yield from (Table("outlook_backtest", Replay, []), Table("guidance_record", BeatRecord, []))
    for vendor, projector in money.projectors.items():
        if any(map(projector.guidance.past, projector.guidance.statements)):
            evidence = Evidence(projector.settled, vendor_rows(inputs, vendor), inputs.cache)
            yield from reuse_tables(inputs.cache, backtest_tables, Naming(inputs.catalog, vendor), evidence)


def _drivers(inputs: Inputs) -> Iterator[_Driver]:
    for sourced, figure in drivers_in_force(inputs).rows.values():
        row, is_stale = sourced.record, (inputs.today - sourced.record.set_on).days > STALE_AFTER_DAYS
        said = row.driver, row.year, row.set_on, row.basis, row.rationale
        yield _Driver(*said, sourced.origin, sourced.ledger_id, sourced.who, is_stale, figure)


def _tables(stage: _Stage) -> list[Table]:
    outlook = project(stage.inputs, stage.money)
    figures = OutlookFigures(outlook)
    quarters = [*stage.money.quarters, *outlook.cells]
    network = {quarter: figure for quarter in quarters if (figure := figures.grand_total(quarter))}
    intensity = list(capex_intensity(outlook, network))
    limits = [move.limit for move in outlook.limits.values()]
    overall = [soaring(intensity, outlook_settings(outlook.catalog).soaring), *limits]
    warnings = [
        *(_Warning(None, text, True) for text in overall if text),
        *(
            _Warning(series.vendor, text, text in outlook.old_guidance)
            for series in outlook.series.values()
            for text in series.warnings
        ),
    ]
    cells = [
        _Cell(scenario, quarter_label(quarter), *key, figure)
        for quarter, own in figures.cells.items()
        for key, cell in own.items()
        for scenario, figure in cell.named()
    ]
    return [
        Table("outlook_lines", _Line, list(_lines(figures))),
        Table("outlook_years", _Year, list(_years(figures))),
        Table("outlook_cells", _Cell, cells),
        Table("outlook_totals", _Total, list(_totals(figures))),
        Table("outlook_warnings", _Warning, warnings),
        Table("capex_intensity", Intensity, intensity),
        Table("outlook_comparisons", Comparison, list(comparisons(figures, latest_estimates(stage.inputs)))),
        Table("outlook_forecasts", Forecast, list(forecasts(figures, stage.statements))),
    ]


def _lines(figures: OutlookFigures) -> Iterator[_Line]:
    for (key, quarter), found in figures.lines.items():
        series = figures.outlook.series[key]
        projection, line, calendar = series.projections[quarter], series.line, series.calendar
        for scenario, figure in found.named():
            yield _Line(
                scenario,
                quarter_label(quarter),
                *key,
                projection.method,
                Span.single(calendar.to_fiscal(quarter)).fiscal_label if calendar else None,
                line.fabric if line else None,
                line.tier if line else None,
                projection.is_stale,
                projection.guide.inputs[0] if projection.guide else None,
                figure,
            )


def _years(figures: OutlookFigures) -> Iterator[_Year]:
    for key, quarters in figures.outlook.usd.items():
        line = figures.outlook.series[key].line
        for year, own in grouped(quarters, lambda quarter: quarter // 4).items():
            for scenario, figure in found.named() if (found := figures.line_year(key, year)) else ():
                yield _Year(scenario, year, *key, line.tier if line else None, len(own), figure)


def _totals(figures: OutlookFigures) -> Iterator[_Total]:
    ahead = figures.quarter_totals
    cuts = [(Span.single(quarter), "fabric", totals) for quarter, totals in ahead.items()]
    for year in dict.fromkeys(Span(quarter - quarter % 4, quarter - quarter % 4 + 3) for quarter in ahead):
        cuts += [(year, cut, figures.totals(year, cut)) for cut in ("fabric", "seller")]
    for span, cut, totals in cuts:
        projected = sum(quarter in ahead for quarter in span.quarters)
        for part, found in totals.items():
            for scenario, figure in found.named() if (cut, part) != ("seller", ALL) else ():
                yield _Total(scenario, span.label(), ALL if part == ALL else cut, part, projected, figure)
