"""The reconciled market, as the tables that the SQL models read."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.money.market.fit import Fit, evidence_fit
from warehouse.money.market.problem import sum_of
from warehouse.money.money_map import Cell, cells, switch_totals
from warehouse.money.quarters import Money, QuarterMoney


class _Cell(NamedTuple):
    quarter: str
    fabric: str
    layer: str
    seller: str
    start_usd: float
    is_pool: bool
    is_provisional: bool
    is_tied: bool
    figure: Figure


class _Switches(NamedTuple):
    quarter: str
    fabric: str
    figure: Figure
    has_year_before: bool


class _Pull(NamedTuple):
    quarter: str
    fabric: str
    layer: str
    seller: str
    pull_usd: float
    words: str
    statement: Figure


class _Share(NamedTuple):
    quarter: str
    kind: str
    vendor: str
    line: str
    start_pct: float
    reconciled_pct: float | None
    hold: str
    assumption: Figure


def market_tables(money: Money) -> list[Table]:
    mapped = [(quarter, list(cells(quarter))) for quarter in money.quarters.values()]
    switches = [
        _Switches(quarter.label, fabric, figure, money.year_before(quarter, fabric) is not None)
        for quarter, own in mapped
        for fabric, figure in switch_totals(
            quarter, [cell for cell in own if cell.layer == "switches"]
        ).items()
    ]
    return [
        Table("map_cells", _Cell, [_Cell(quarter.label, *cell) for quarter, own in mapped for cell in own]),
        Table("switch_totals", _Switches, switches),
        Table("evidence_fit", Fit, list(evidence_fit(money.market))),
        Table("evidence_pulls", _Pull, [row for q, own in mapped for cell in own for row in _pulls(q, cell)]),
        Table("reconciled_shares", _Share, [row for quarter, _ in mapped for row in _shares(quarter)]),
    ]


def _pulls(quarter: QuarterMoney, cell: Cell) -> Iterator[_Pull]:
    own = (
        sale
        for line, sale in quarter.sales.items()
        if (line.fabric, line.vendor) == (cell.fabric, cell.seller)
    )
    amount = sum_of(sale.layers[cell.layer] for sale in own if cell.layer in sale.layers)
    for item, usd in quarter.market.pulls(amount):
        if item.kind != "identity":
            yield _Pull(quarter.label, cell.fabric, cell.layer, cell.seller, usd, item.words, item.figure)


def _shares(quarter: QuarterMoney) -> Iterator[_Share]:
    market = quarter.market
    for line, sale in quarter.sales.items():
        estimate, assumed = sale.start, sale.start.assumption.figure
        if not estimate.is_printed:
            kind = "pool" if estimate.is_pool else "line"
            hold = market.model.unknowns[sale.unknown].hold
            yield _Share(quarter.label, kind, *line[:2], assumed.value, market.share_pct(sale), hold, assumed)
        if sale.switches and (share := sale.switch_share) and sale.switches != sale.amount:
            whole = market.usd(sale.amount)
            own = [index for index, _ in sale.switches.terms if index != sale.unknown]
            hold = market.model.unknowns[own[0]].hold if own else "fixed"
            pct = 100 * market.usd(sale.switches) / whole if whole else None
            yield _Share(quarter.label, "switches", *line[:2], share.value, pct, hold, share)
