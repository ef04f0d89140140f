"""What each column is for, and what it offers, for the templates and the forms."""

from decimal import Decimal
from functools import cache

from pipelines.readers.tables.keywords import choices
from warehouse.catalog import Catalog
from warehouse.database.views import load_views
from warehouse.money.market.settings import market_settings
from warehouse.records.assumed import Pool
from warehouse.records.entered import MarketFigure, Record, Signal, VendorFigure
from warehouse.starter import starter_rows

_VIEWS = {"vendor_figure": "vendor_statements", "allocation": "assumptions", "supply_link": "assumptions"}
"""The view that lists each kind of record, where it is not the kind's plural."""
_HOW_TO_WRITE = {
    "vendor": "Its slug, name or ticker.",
    "vendor_figure.measure": "The default is the level itself.",
    "vendor_figure.period": "Q3 FY27, FY2027 or CY2026Q3. Say FY or CY unless the two years are the same.",
    "period_end": "It can stand in for a quarter's name.",
    "qualifier": "The default is exact.",
    "value": "Keep the source's digits. It may carry its unit and hedge: $14.8B, 18%, >$21B, 2.6x.",
    "unit": "Needed unless the value carries it.",
    "vendor_figure.basis": "The default is reported. Guidance and estimates are never used as actuals.",
    "basis": "The default is judgement.",
    "published_on": "As 2026-05-20 or 2026-05.",
    "evidence": "Primary if you read the issuer's own words, secondary for a press report, else unverified.",
    "note": "An override gives its reason here.",
    "market_figure.publisher": "The default is the research firm that defines the market.",
    "subject": "Total (the default), a vendor, a fabric or a speed such as 800G. Join several with +.",
    "date": "As 2026-05-20, 2026-05, 2026Q3 or 2026.",
    "fabric": "Optics and cables that serve both are either.",
    "port_speed_gbps": "As 800, 800G or 1.6T.",
    "status": "The default is live.",
    "part": "A later price of the same part replaces the earlier one.",
    "from_quarter": "As 2026Q3.",
    "to_quarter": "Empty means until further notice.",
    **dict.fromkeys(
        ("low_pct", "mid_pct", "high_pct", "switch_low_pct", "switch_pct", "switch_high_pct"),
        "From 0 to 100.",
    ),
    "pool.of": "It can be left empty.",
    **dict.fromkeys(("pool.low_pct", "pool.mid_pct", "pool.high_pct"), "In percent. Optics can pass 100."),
    **dict.fromkeys(("driver.low_pct", "driver.mid_pct", "driver.high_pct"), "In percent, or in points."),
    "driver.year": "Empty means every year.",
    "reconcile": "The default is false: it stands as typed.",
    "set_on": "The default is today.",
}
_MARKET_UNITS = ("usd_billion", "usd_million", "percent", "multiple", "rank", "ports", "million_ports")


@cache
def _comments() -> dict[str, dict[str, str]]:
    return {view.name: view.column_comments for view in load_views()}


def column_guide(model: type[Record], field: str) -> str:
    """The first sentence of the column's comment in its view, then how to write it."""
    comment = _comments()[_VIEWS.get(model.kind, f"{model.kind}s")][model.model_fields[field].alias or field]
    how = _HOW_TO_WRITE.get(f"{model.kind}.{field}") or _HOW_TO_WRITE.get(field, "")
    return f"{comment.partition('. ')[0].removesuffix('.')}. {how}".strip()


def offered_values(model: type[Record], field: str, catalog: Catalog) -> list[str]:
    """The slugs or words for a drop-down; none for a column of free text."""
    if field == "unit":
        return list(_MARKET_UNITS) if model is MarketFigure else _vendor_units(catalog)
    if (model, field) == (Pool, "of"):
        return [entry.of for entry in market_settings(catalog).pools.values()]
    lists = {
        "vendor": sorted(catalog.sellers),
        **dict.fromkeys(("metric", "of", "base", "line"), sorted(catalog.metrics)),
        "market": list(catalog.markets),
        "publisher": [*catalog.publishers, *(sorted(catalog.sellers) if model is Signal else ())],
        "supplier": [*sorted(catalog.sellers), *catalog.groups],
        "is_forecast": ["false", "true"],
        "reconcile": ["false", "true"],
    }
    return lists.get(field) or list(choices(model, field))


def _vendor_units(catalog: Catalog) -> list[str]:
    currencies = dict.fromkeys(
        ["usd", *sorted(vendor.currency.lower() for vendor in catalog.vendors.values())]
    )
    money = [f"{currency}_{scale}" for currency in currencies for scale in ("million", "billion")]
    return [*money[:2], "percent", "multiple", *money[2:]]


def cell_text(value: object) -> str:
    """A record's value as a person would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


def example(model: type[Record]) -> Record:
    """The starter row that fills the most columns. A vendor's is a plain level."""
    rows = [row.record for row in starter_rows() if type(row.record) is model]
    plain = [
        row
        for row in rows
        if not isinstance(row, VendorFigure | MarketFigure)
        or (row.unit.startswith("usd") and row.qualifier == "exact")
    ]
    return max(plain, key=lambda row: sum(value is not None for value in vars(row).values()))
