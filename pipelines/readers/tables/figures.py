"""A stated figure's cells, which only make sense together: its unit, hedge, measure and period."""

import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from pipelines.readers.tables.dates import find_date
from pipelines.readers.tables.headers import PERIOD_COLUMNS, YEAR_COLUMNS
from pipelines.readers.tables.keywords import Label
from pipelines.readers.tables.notation import Notation
from pipelines.readers.tables.numbers import Amount
from pipelines.readers.tables.periods import (
    Period,
    YearKind,
    calendar_span,
    find_period,
    fiscal_span,
    parse_period,
    span_ending,
)
from pipelines.readers.tables.units import NO_UNIT, Unit, unit_name
from warehouse.catalog import Catalog
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.fiscal import FiscalCalendar, calendar_unknown
from warehouse.records.periods import Span, last_day, quarter_end, quarter_of

Faults = list[tuple[str | None, str]]
"""Each a field and what is wrong with it."""
Values = dict[str, Any]

_YEAR_KINDS: dict[str, YearKind] = {"fiscal": "FY", "calendar": "CY"}
_MEASURES_OF_RATES = ("growth_yoy", "growth_qoq", "share", "port_share", "margin")
_RARE_PERIOD_COLUMNS = frozenset((*PERIOD_COLUMNS, *YEAR_COLUMNS)) - {"period"}
_VALUE_CELLS = frozenset(("metric", "measure", "value", "value_high", "unit", "currency", "scale"))
_PERIOD_CELLS = frozenset(("period_end", *PERIOD_COLUMNS, *YEAR_COLUMNS))
_PART_OF_A_YEAR = re.compile(r"q?([1-4])q?|h[12]|[12]h", re.IGNORECASE)


class _CellError(ValueError):
    def __init__(self, field: str, message: object) -> None:
        super().__init__(str(message))
        self.field = field


class FigureCompleter:
    def __init__(self, catalog: Catalog, calendars: Mapping[str, FiscalCalendar], notation: Notation) -> None:
        self._catalog, self._calendars, self._notation = catalog, calendars, notation
        self._fiscal_label = lru_cache(maxsize=65_536)(self._work_out_fiscal_label)

    def complete(self, model: type[Record], values: Values, unit: Unit, faults: Faults) -> None:
        """Turn parsed cells into the record's fields. A step is skipped if a cell that it needs was bad."""
        bad = {name for name, _ in faults}
        is_vendor = model is VendorFigure
        period_step = self._vendor_period if is_vendor else self._market_period
        values["default_unit"] = unit
        for step, needs in ((self._value, _VALUE_CELLS), (period_step, _PERIOD_CELLS)):
            try:
                if needs.isdisjoint(bad):
                    step(values)
            except _CellError as error:
                faults.append((error.field, str(error)))
        if not is_vendor and "market" in values:
            values.setdefault("publisher", self._catalog.markets[values["market"]].publisher)

    def _value(self, values: Values) -> None:
        amount: Amount = values["value"]
        label: Label = values.get("metric") or Label(None)
        _apply_label(values, label)
        unit = _stated_unit(values, amount)
        for default in (label.unit, values.pop("default_unit")):
            unit = _with_default(unit, default, values.get("measure"))
        _apply_hedge(values, amount)
        _settle_measure(values, unit)
        if values.get("measure") in ("rank", "ports") and unit.base is None:
            unit = Unit(values["measure"], unit.scale)
        vendor = self._catalog.vendors.get(values.get("vendor", ""))
        try:
            values["unit"] = unit_name(unit, vendor.currency if vendor else "USD")
        except ValueError as error:
            raise _CellError("value", error) from error

    def _vendor_period(self, values: Values) -> None:
        column, text = _period_text(values)
        end: str | None = values.pop("period_end", None)
        if text and not find_period(text):
            end, text = self._date_in(column, text), None
        if text and parse_period(text).is_estimate and values.get("basis") != "estimate":
            advice = "Set basis to estimate for your own, or to guidance, with no E, for the vendor's"
            raise _CellError(column, f"an estimate is not a vendor's figure. {advice}")
        if "vendor" not in values:
            return
        if values["vendor"] not in self._calendars:
            raise _CellError("vendor", calendar_unknown(self._catalog.label(values["vendor"])))
        try:
            values["period"] = self._fiscal_label(values["vendor"], text, column, end)
        except ValueError as error:
            raise _CellError(column, error) from error
        if end and len(end) == len("2026-05-20"):
            values["period_end"] = end

    def _work_out_fiscal_label(self, vendor: str, text: str | None, column: str, end: str | None) -> str:
        calendar, name = self._calendars[vendor], self._catalog.label(vendor)
        day = last_day(end) if end else None
        if text:
            return fiscal_span(_period(text, column), calendar, name, day).fiscal_label
        if day is None or "-" not in str(end):
            raise ValueError("give a period, such as Q3 FY27, or the date on which the quarter ends")
        return span_ending(day, calendar, name).fiscal_label

    def _market_period(self, values: Values) -> None:
        column, text = _period_text(values)
        try:
            if text and not find_period(text):
                values["period"] = _quarter_ending(last_day(self._date_in(column, text)))
                return
            period = _period(text or "", column)
            values["period"] = calendar_span(period).label()
        except ValueError as error:
            raise _CellError(column, error) from error
        if period.is_estimate:
            values.setdefault("is_forecast", True)

    def _date_in(self, column: str, text: str) -> str:
        """A period's column may hold the date on which it ends."""
        try:
            return find_date(text, self._notation) or str(parse_period(text))
        except ValueError as error:
            raise _CellError(column, error) from error


def _quarter_ending(day: date) -> str:
    if day != quarter_end(quarter_of(day)):
        raise ValueError("no quarter ends then; write the period as 2026Q2 or 2026")
    return Span.single(quarter_of(day)).label()


def _period_text(values: Values) -> tuple[str, str | None]:
    """The column that gives the period, and its words. A quarter and its year may have a column each."""
    if "period" in values and values.keys().isdisjoint(_RARE_PERIOD_COLUMNS):
        return "period", values.pop("period")
    periods = [(name, values.pop(name)) for name in PERIOD_COLUMNS if name in values]
    years = [(name, values.pop(name)) for name in YEAR_COLUMNS if name in values]
    if periods and years and (part := _PART_OF_A_YEAR.fullmatch(periods[0][1])):
        column = years[0][0] if periods[0][0] == "period" else periods[0][0]
        return column, f"{f'Q{part[1]}' if part[1] else part[0]} {years[0][1]}"
    if years and not periods and "period_end" in values:
        raise _CellError(
            years[0][0], "with a year and an end date, say which quarter, or write FY2027 under period"
        )
    return next(iter(periods + years), ("period_end", None))


def _period(text: str, column: str) -> Period:
    """A column called "Fiscal quarter" says FY for all of its cells."""
    period = parse_period(text)
    return period._replace(year_kind=period.year_kind or _YEAR_KINDS.get(column.partition("_")[0]))


def _apply_label(values: Values, label: Label) -> None:
    if "metric" not in values:
        return
    if label.metric is None:
        raise _CellError("metric", "this names no metric")
    values["metric"] = label.metric
    stated = values.get("measure")
    if label.measure and stated and label.measure != "margin" and not stated.endswith(label.measure):
        raise _CellError("measure", f"the metric's name says {label.measure}")
    if label.measure and (not stated or (label.measure == "margin" and stated in ("level", "share"))):
        values["measure"] = label.measure
    elif label.measure == "margin":
        raise _CellError("measure", "give a margin itself, as a percentage, or name gross profit")
    if label.of:
        values.setdefault("of", label.of)


def _stated_unit(values: Values, amount: Amount) -> Unit:
    unit = amount.unit
    for name in ("value_high", "unit", "currency", "scale"):
        if name in values:
            other: Unit = values[name].unit if name == "value_high" else values.pop(name)
            if unit.is_rate and name in ("currency", "scale"):
                continue  # Such a column is filled all the way down, through percentages too.
            joined = unit.joined(other)
            if joined is None:
                raise _CellError(name, f"this contradicts the value, which is in {unit}")
            unit = joined
    return unit


def _with_default(unit: Unit, default: Unit, measure: str | None) -> Unit:
    """A title's "$ millions" does not reach a percentage, nor a value that has its own scale."""
    if default == NO_UNIT or (measure in (*_MEASURES_OF_RATES, "yoy", "qoq", "rank") and not default.is_rate):
        return unit
    return unit.or_else(default)


def _apply_hedge(values: Values, amount: Amount) -> None:
    values["value"], implied = amount.value, amount.qualifier
    if "value_high" in values:
        if values["value_high"].qualifier or implied:
            raise _CellError("value_high", "the two ends of a range are plain numbers")
        values["value_high"], implied = values["value_high"].value, "range"
    elif amount.high is not None:
        values["value_high"] = amount.high
    if implied and values.setdefault("qualifier", implied) != implied:
        raise _CellError("qualifier", f"this contradicts the value, which says {implied}")


def _settle_measure(values: Values, unit: Unit) -> None:
    measure = values.get("measure")
    if measure in ("yoy", "qoq"):
        values["measure"] = f"{'change' if unit != NO_UNIT and not unit.is_rate else 'growth'}_{measure}"
    elif measure == "margin":
        values |= {"measure": "share", "of": "revenue"} if unit.is_rate else {"measure": "level"}
    elif measure is None and "of" in values:
        values["measure"] = "share"
    elif measure in (None, "level") and unit.is_rate:
        raise _CellError(
            "value", "say under `measure` what this is: growth_yoy, growth_qoq, or a share `of` a metric"
        )
