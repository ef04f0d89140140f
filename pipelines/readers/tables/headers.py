"""Which kind of record a row of headings stands over, and which column is which."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cache

from pipelines.readers.tables.cells import NumberCell
from pipelines.readers.tables.dates import find_date
from pipelines.readers.tables.names import Spellings, key_of
from pipelines.readers.tables.notation import Notation
from pipelines.readers.tables.periods import find_period
from pipelines.readers.tables.units import NO_UNIT, Unit, split_unit
from warehouse.records.entered import MarketFigure, Price, Record, VendorFigure
from warehouse.records.kinds import TABLE_KINDS

_OTHER_HEADINGS = {
    "vendor": ("company", "ticker", "symbol", "issuer", "vendor name", "company name"),
    "metric": ("line item", "item", "kpi", "metric name"),
    "of": ("share of",),
    "period": ("quarter", "qtr", "reporting period"),
    "period_end": (
        "period ending",
        "period ended",
        "period end date",
        "quarter end",
        "quarter ended",
        "end date",
    ),
    "qualifier": ("hedge",),
    "basis": ("a/e", "act/est", "actual/estimate", "actual or estimate", "actual/guidance"),
    "value": ("amount", "figure", "value low"),
    "value_high": ("high value",),
    "unit": ("units",),
    "published_on": ("published", "publication date", "date published", "published date", "publish date"),
    "source": ("sources", "source name"),
    "source_url": ("url", "link", "source link"),
    "note": ("notes", "reason"),
    "publisher": ("firm", "research firm"),
    "is_forecast": ("forecast",),
    "organisation": ("organization", "company", "vendor"),
    "port_speed_gbps": ("port speed", "speed"),
    "capacity_tbps": ("capacity",),
    "accelerators": ("gpus",),
    "part_kind": ("kind", "type"),
    "price_low_usd": ("price low", "low price"),
    "price_high_usd": ("price high", "high price"),
    "price": ("price usd",),
    "watts": ("power",),
    "from_quarter": ("from",),
    "to_quarter": ("to",),
    "low_pct": ("low",),
    "mid_pct": ("mid",),
    "high_pct": ("high",),
    "switch_pct": ("switch",),
    "rationale": ("reason",),
    "per_usd": ("per us dollar", "units per usd"),
    "fiscal_period": ("fiscal quarter",),
    "calendar_period": ("calendar quarter",),
    "fiscal_year": ("fy",),
    "calendar_year": ("cy",),
}
PERIOD_COLUMNS = ("fiscal_period", "period", "calendar_period")
YEAR_COLUMNS = ("fiscal_year", "calendar_year", "year")
_HELPERS: dict[type[Record], tuple[str, ...]] = {
    VendorFigure: ("fiscal_period", "calendar_period", *YEAR_COLUMNS, "currency", "scale", "estimate_set"),
    MarketFigure: ("calendar_period", "calendar_year", "year", "currency", "scale"),
    Price: ("price",),
}
"""Columns that are no field of the record, but say part of one."""
_STAND_INS = {
    "period": (*PERIOD_COLUMNS, *YEAR_COLUMNS, "period_end"),
    "price_low_usd": ("price",),
    "price_high_usd": ("price",),
}
_FEWEST_HEADINGS = 3
_LONGEST_HEADING = 60
_MOST_COLUMNS = 1000
_LIKELY_TYPO = 0.8


@dataclass
class LongHeader:
    model: type[Record]
    headings: Sequence[str]
    columns: dict[str, int] = field(default_factory=dict)
    """Field to position."""
    repeated: list[int] = field(default_factory=list)
    unit: Unit = NO_UNIT
    """From a heading such as `Value ($M)`."""

    @property
    def missing(self) -> list[str]:
        return missing_fields(self.model, self.columns)

    @property
    def unused(self) -> list[int]:
        taken = {*self.columns.values(), *self.repeated}
        return [index for index in range(len(self.headings)) if index not in taken]


@cache
def required_fields(model: type[Record]) -> tuple[str, ...]:
    """A unit may be in the value, a date is today's, and a market has its publisher."""
    implied = ("unit", model.date_field, "publisher" if model is MarketFigure else None)
    return tuple(
        name for name, info in model.model_fields.items() if info.is_required() and name not in implied
    )


def missing_fields(model: type[Record], given: Container[str]) -> list[str]:
    return [
        name
        for name in required_fields(model)
        if name not in given and not any(other in given for other in _STAND_INS.get(name, ()))
    ]


@cache
def column_names(model: type[Record]) -> Spellings:
    names = (*model.model_fields, *_HELPERS.get(model, ()))
    return Spellings("column", {name: (name, *_OTHER_HEADINGS.get(name, ())) for name in names})


def match_columns(model: type[Record], headings: Sequence[str]) -> LongHeader:
    header, names = LongHeader(model, headings), column_names(model)
    claims = []
    for index, heading in enumerate(headings[:_MOST_COLUMNS]):
        if heading and len(heading) <= _LONGEST_HEADING and type(heading) is not NumberCell:
            label, unit = split_unit(heading)
            name = names.find(heading) or names.find(label) or names.find(heading.partition("(")[0])
            if name:
                claims.append((key_of(label) != key_of(name), index, name, unit))
    # A column's own name beats another word for it: with both "Vendor" and "Ticker", the ticker is extra.
    for _, index, name, unit in sorted(claims):
        if name not in header.columns:
            header.columns[name] = index
            header.unit = unit if name == "value" else header.unit
        elif key_of(headings[index]) == key_of(headings[header.columns[name]]) or (
            name == "value" and unit != NO_UNIT
        ):
            header.repeated.append(index)
    return header


def misspelt_column(model: type[Record], heading: str, present: Container[str]) -> str | None:
    """A complaint if this nearly names an absent column. A "Mesure" passed over would make rates levels."""
    names = column_names(model)
    nearest = None if names.find(heading) else names.nearest(heading, _LIKELY_TYPO)
    if nearest in model.model_fields and nearest not in present:
        return f"did you mean {nearest}? No column has that name"
    return None


def long_header(headings: Sequence[str], model: type[Record] | None = None) -> LongHeader | None:
    """The kind that fits best, if these are headings at all. It may still lack a required column."""
    if model:
        return match_columns(model, headings)
    if sum(map(bool, headings)) < _FEWEST_HEADINGS:
        return None
    best = max((match_columns(kind, headings) for kind in TABLE_KINDS.values()), key=_fit)
    return best if len(best.columns) >= _FEWEST_HEADINGS else None


def _fit(header: LongHeader) -> tuple[int, int]:
    return len(header.columns) - len(header.missing), -len(header.missing)


def is_period_heading(heading: str) -> bool:
    """A period or a date. A number that could be a date's serial is neither."""
    if find_period(heading):
        return True
    if heading.replace(".", "", 1).replace(",", "", 1).isdecimal():
        return False
    try:
        return bool(find_date(heading, Notation(stated_order="day-first")))
    except ValueError:
        return False


def header_strength(cells: Sequence[str]) -> int:
    """How many of these cells are headings, or 0 if the row is no header."""
    if header := long_header(cells):
        return len(header.columns)
    periods = sum(not cell.isdecimal() and is_period_heading(cell) for cell in cells[:_MOST_COLUMNS] if cell)
    is_headed = bool(cells) and column_names(VendorFigure).find(cells[0]) in ("metric", "vendor")
    is_wide = periods + is_headed >= 2 and periods * 2 >= sum(map(bool, cells))
    return periods + is_headed if is_wide else 0
