"""The whole Excel model as plain data: the sheets with periods across, and the lists behind them."""

from typing import NamedTuple

from xlsxwriter.utility import xl_range

from pipelines.exports import notes
from pipelines.exports.drivers import DriverCells
from pipelines.exports.grid import FIRST_YEAR, Grid, quarters_and_years
from pipelines.exports.layout import ModelSheets, blank_layout
from pipelines.exports.lists import formula_lists
from pipelines.exports.market import map_grid, market_grid, summary_grid
from pipelines.exports.mix import buyer_spend
from pipelines.exports.seller import Seller
from pipelines.exports.seller_layout import Block, Entry, entries_of, seller_grid, sheet_name
from pipelines.exports.sheets import Cell
from pipelines.exports.terms import Term, TextFormula
from warehouse.guidance.settings import outlook_settings
from warehouse.outlook.forward import Outlook, outlook_of
from warehouse.records.assumed import Allocation
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_index
from warehouse.stores.inputs import Inputs


class Model(NamedTuple):
    summary: Grid
    market: Grid
    drivers: Grid
    sellers: dict[str, Grid]
    map: Grid
    workings: Grid
    lists: ModelSheets
    check: TextFormula
    """Of the whole workbook."""

    @property
    def grids(self) -> list[Grid]:
        """In the order of their tabs."""
        sellers = sorted(self.sellers.values(), key=lambda grid: not grid.is_printed)
        return [self.summary, self.market, self.drivers, *sellers, self.map, self.workings]


def formula_model(inputs: Inputs) -> Model:
    catalog, outlook, entries = inputs.catalog, outlook_of(inputs, ranges=True), entries_of(inputs)
    last_quarter = max(quarter_index(outlook_settings(catalog).last_quarter), 4 * FIRST_YEAR)
    periods, last_actual = quarters_and_years(last_quarter), outlook.money.default_quarter or 0
    grids = _seller_grids(outlook, entries, periods)

    def share_cell(row: Allocation, quarter: int, pct: Term, is_remainder: bool) -> Term:
        if row.vendor not in grids:
            return pct
        grid, key = grids[row.vendor], (Block(row.line, bool(row.fabric)), "assumed")
        return (grid.put if is_remainder else grid.invite)(key, quarter, pct / 100) * 100

    lists = formula_lists(outlook.money, catalog.label, share_cell)
    drivers = DriverCells(outlook, last_quarter // 4)
    drivers.grid.notes += notes.of_drivers(outlook)
    workings = Grid("Workings", "Workings of the outlook", periods, last_actual, is_printed=False)
    sellers = {
        vendor: Seller(vendor, grid, workings, outlook, lists, drivers) for vendor, grid in grids.items()
    }
    spend = buyer_spend(outlook, sellers, drivers, workings)
    for seller in sellers.values():
        seller.finish(spend)
        seller.grid.notes += notes.of_seller(outlook, seller.vendor, seller.metrics)
    mapped = map_grid(catalog, entries, spend, periods, last_actual)
    market = market_grid(outlook, entries, mapped, sellers)
    market.notes += notes.of_market(outlook)
    summary = summary_grid(catalog, entries, market, notes.dateline(outlook.money, inputs.today))
    summary.notes += notes.of_summary(outlook)
    check = _overall_check(lists.sheets, list(grids.values()))
    return Model(summary, market, drivers.grid, grids, mapped, workings, lists.sheets, check)


def _seller_grids(outlook: Outlook, entries: list[Entry], periods: list[Span]) -> dict[str, Grid]:
    """The named sellers to buyers print. The suppliers and the pools are on the market's page."""
    paid = {item.record.vendor for quarter in outlook.money.quarters.values() for item in quarter.estimates}
    taken = ["Summary", "Market", "Drivers", "Map", "Workings", "About", *(s.name for s in blank_layout())]
    grids = {}
    for vendor, own in grouped(entries, lambda entry: entry.vendor).items():
        taken.append(name := sheet_name(outlook.catalog.label(vendor), taken))
        if vendor in paid:
            grids[vendor] = seller_grid(outlook.catalog, own, name, periods)
            grids[vendor].is_printed = any(entry.base and entry.tier == "direct" for entry in own)
    return grids


def _overall_check(lists: ModelSheets, sellers: list[Grid]) -> TextFormula:
    ranges: dict[str, list[Cell]] = {}
    for sheet in (lists.totals, lists.assumptions):
        column = [column.heading for column in sheet.columns].index("Check")
        area = xl_range(1, column, max(len(sheet.rows), 2), column)
        ranges[sheet.prefix + area] = [row.cells[column] for row in sheet.rows]
    for grid in sellers:
        row = grid.rows["check"]
        ranges[grid.prefix + xl_range(row.index, 1, row.index, len(grid.periods))] = list(row.cells.values())
    count = "+".join(f'SUMPRODUCT(({area}<>"")*(LEFT({area},2)<>"OK"))' for area in ranges)
    verdicts = [cell.value for cells in ranges.values() for cell in cells if isinstance(cell, TextFormula)]
    passed, failed = (
        "OK: this workbook's shares and lines add up",
        "A check fails: see Assumptions, or the seller's sheet",
    )
    value = passed if all(verdict.startswith("OK") for verdict in verdicts) else failed
    return TextFormula(f'IF({count}>0,"{failed}","{passed}")', value)
