"""One cell to one field's value."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

from pipelines.readers.tables.cells import UNCALCULATED, NumberCell
from pipelines.readers.tables.dates import parse_date, parse_day
from pipelines.readers.tables.headers import PERIOD_COLUMNS, YEAR_COLUMNS
from pipelines.readers.tables.keywords import (
    choices,
    keywords,
    parse_label,
    parse_measure,
    parse_qualifier,
    parse_truth,
)
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.notation import Notation
from pipelines.readers.tables.numbers import Amount, parse_amount
from pipelines.readers.tables.periods import calendar_span, parse_period
from pipelines.readers.tables.units import CURRENCIES, Unit, find_unit, parse_unit
from warehouse.records.assumed import Driver, Pool, SupplyLink
from warehouse.records.entered import ExchangeRate, MarketFigure, Price, Record
from warehouse.records.fields import SCALES

Parser = Callable[[str], Any]

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|UNCALCULATED!)|#{3,}")
_RATE = re.compile(r"(.*?)\s*([gt])(?:be?|bps|b/s|bit/s)?", re.IGNORECASE)
_WATTS = re.compile(r"\s*w(?:atts?)?$", re.IGNORECASE)
_LONGEST_TEXT = 10_000


def spreadsheet_fault(cell: str) -> str | None:
    if cell == UNCALCULATED:
        return "this formula was saved without its result. Open the workbook, let it calculate, and save it"
    return "this is a spreadsheet's error, not a value" if _SPREADSHEET_ERROR.fullmatch(cell) else None


def text(cell: str) -> str:
    if len(cell) > _LONGEST_TEXT:
        raise ValueError(f"this is longer than {_LONGEST_TEXT:,} characters")
    # The apostrophe that keeps a spreadsheet from running text as a formula is not part of the text.
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else str(cell)


def _quarter(cell: str) -> str:
    span = calendar_span(parse_period(cell))
    if span.length != 1:
        raise ValueError("this is not one quarter; write it as 2026Q2")
    return span.label()


def _year(cell: str) -> int:
    if not (year := re.fullmatch(r"(?:CY ?)?(\d{4})(?:E|[.,]0+)?", cell, re.IGNORECASE)):
        raise ValueError("this is not a calendar year; write it as 2027, or leave it empty for every year")
    return int(year[1])


def _currency(cell: str) -> str:
    unit = find_unit(cell)
    code = unit.base if unit and unit.base in CURRENCIES and not unit.scale else cell
    if not re.fullmatch("[A-Za-z]{3}", code or ""):
        raise ValueError("this is not a currency; write its three-letter code, such as TWD")
    return str(code).upper()


class ColumnParsers:
    """The parser of each column. A parser raises `ValueError` with a message for the user."""

    def __init__(self, names: Names, notation: Notation) -> None:
        self._names, self._notation = names, notation
        dated, day = partial(parse_date, notation=notation), partial(parse_day, notation=notation)
        self._shared: dict[str, Parser] = {
            "vendor": names.vendors.resolve,
            "metric": partial(parse_label, names),
            **dict.fromkeys(("of", "base", "line"), names.metrics.resolve),
            "market": names.markets.resolve,
            "subject": names.subject,
            "publisher": names.any_publisher,
            "supplier": names.suppliers.resolve,
            "organisation": names.organisation,
            "network_vendors": names.companies,
            **dict.fromkeys(("date", "published_on", "priced_on", "period_end"), dated),
            "set_on": day,
            **dict.fromkeys(("quarter", "from_quarter", "to_quarter"), _quarter),
            # What a period means depends on the vendor, so it is read with the whole row.
            **dict.fromkeys((*PERIOD_COLUMNS, *YEAR_COLUMNS), text),
            **dict.fromkeys(("unit", "currency", "scale"), parse_unit),
            **dict.fromkeys(("value", "value_high"), partial(parse_amount, notation=notation)),
            **dict.fromkeys(("is_forecast", "reconcile"), parse_truth),
            **dict.fromkeys(
                ("low_pct", "mid_pct", "high_pct", "switch_low_pct", "switch_pct", "switch_high_pct"),
                self._percent,
            ),
            **dict.fromkeys(("accelerators", "ports"), self._count),
            **dict.fromkeys(("price_low_usd", "price_high_usd"), self._dollars),
            "price": self._price,
            "port_speed_gbps": self._gigabits,
            "capacity_tbps": self._terabits,
            "watts": self._watts,
            "per_usd": self._plain,
        }
        self._own: dict[tuple[type[Record], str], Parser] = {
            (MarketFigure, "publisher"): names.publishers.resolve,
            (Driver, "year"): _year,
            (Pool, "of"): names.markets.resolve,
            (SupplyLink, "vendor"): names.suppliers.resolve,
            (Price, "vendor"): names.companies,
            (ExchangeRate, "currency"): _currency,
        }

    def parser(self, model: type[Record], field: str) -> Parser:
        if field == "measure":
            return partial(parse_measure, model)
        if field == "qualifier":
            return partial(parse_qualifier, model)
        if field in model.model_fields and choices(model, field):
            return keywords(model, field).resolve
        return self._own.get((model, field)) or self._shared.get(field, text)

    def _amount(self, cell: str, allowed: tuple[str, ...], *, whole: bool) -> Amount:
        # These columns have no range to stand for hidden digits, so none are rounded away.
        if type(cell) is NumberCell and cell.stored:
            cell = NumberCell(cell.stored)
        amount = parse_amount(cell, self._notation, whole=whole)
        if amount.unit.base and amount.unit.base not in allowed:
            raise ValueError(f"this column is not in {amount.unit.base}")
        return amount

    def _plain(self, cell: str, allowed: tuple[str, ...] = (), *, whole: bool = False) -> Decimal:
        amount = self._amount(cell, allowed, whole=whole)
        if amount.qualifier:
            raise ValueError("this column takes one number, with no hedge or range")
        return _in_units(amount.value, amount.unit)

    def _percent(self, cell: str) -> Decimal:
        return self._plain(cell, ("percent",))

    def _dollars(self, cell: str) -> Decimal:
        return self._plain(cell, ("$", "usd"), whole=True)

    def _price(self, cell: str) -> tuple[Decimal, Decimal]:
        amount = self._amount(cell, ("$", "usd"), whole=True)
        if amount.qualifier not in (None, "range"):
            raise ValueError("a price is one number or a range, with no hedge")
        return _in_units(amount.value, amount.unit), _in_units(amount.high or amount.value, amount.unit)

    def _count(self, cell: str) -> int:
        return _whole(self._plain(cell, ("ports",), whole=True))

    def _watts(self, cell: str) -> Decimal:
        return self._plain(cell if type(cell) is NumberCell else _WATTS.sub("", cell[:100]), whole=True)

    def _gigabits(self, cell: str) -> int:
        if rate := _RATE.fullmatch(cell[:100]):
            return _whole(self._plain(rate[1], whole=rate[2] in "gG") * (1 if rate[2] in "gG" else 1000))
        return self._count(cell)

    def _terabits(self, cell: str) -> Decimal:
        if rate := _RATE.fullmatch(cell[:100]):
            return self._plain(rate[1]) / (1000 if rate[2] in "gG" else 1)
        return self._plain(cell)


def _in_units(value: Decimal, unit: Unit) -> Decimal:
    return value * SCALES[unit.scale] if unit.scale else value


def _whole(number: Decimal) -> int:
    if number != number.to_integral_value():
        raise ValueError("this must be a whole number")
    return int(number)
