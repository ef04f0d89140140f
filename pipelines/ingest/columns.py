"""What each column is for, and what it offers, for the templates and the forms."""

from pipelines.readers.tables.keywords import choices
from warehouse.catalog import Catalog
from warehouse.records.entered import MarketFigure, Record, Signal, VendorFigure
from warehouse.starter import starter_rows

_GUIDES = {
    "vendor": "A vendor's slug, name or ticker.",
    "price.vendor": "Who makes the part, if it matters.",
    "metric": "What is measured.",
    "measure": (
        "The level itself (the default), growth or change on the year or the quarter, a share, or a run rate."
    ),
    "market_figure.measure": "What the number is: revenue, growth, a share, a rank or ports.",
    "of": "For a share: the metric that it is a share of.",
    "period": "Q3 FY27, FY2027 or CY2026Q3. Say FY or CY unless the vendor's year is the calendar's.",
    "market_figure.period": "A calendar period: 2026Q3, 2026, or 2026-2030.",
    "period_end": "The period's last day. It can stand in for a quarter's name.",
    "qualifier": "The hedge in the source's words. The default is exact.",
    "value": (
        "With the digits that the source gives. It may carry its unit and hedge: $14.8B, 18%, >$21B, 2.6x."
    ),
    "value_high": "The top of a range.",
    "unit": "Needed unless the value carries it.",
    "basis": (
        "Reported in print (the default), stated on a call, or guidance, which is never used as an actual."
    ),
    "allocation.basis": "Anchored on a stated figure, or judgement (the default).",
    "supply_link.basis": "Anchored on a stated figure, or judgement (the default).",
    "published_on": "When the source came out, as 2026-05-20 or 2026-05.",
    "source": "Where it comes from, such as the name of the call or the report.",
    "source_url": "A link to the source.",
    "evidence": "Primary if you read the issuer's own words, secondary for a press report, else unverified.",
    "note": "Anything that a later reader should know. An override gives its reason here.",
    "publisher": "The research firm. The default is the one that defines the market.",
    "signal.publisher": "The firm or vendor that said it.",
    "market": "The publisher's market.",
    "subject": "Total (the default), a vendor, a fabric or a speed such as 800G. Join several with +.",
    "is_forecast": "True for a forecast.",
    "date": "When it happened or is due: 2026-05-20, 2026-05, 2026Q3 or 2026.",
    "organisation": "The company or consortium.",
    "product": "The product, standard or deal.",
    "fabric": "The fabric. Optics and cables that serve both are either.",
    "network": "The network that it serves.",
    "layer": "The kind of equipment.",
    "stage": "How far it has got.",
    "port_speed_gbps": "In Gb/s: 800, 800G or 1.6T.",
    "capacity_tbps": "Switching capacity in Tb/s, one way.",
    "operator": "Who runs the cluster.",
    "buyer_type": "What sort of buyer the operator is.",
    "cluster": "The cluster's name.",
    "status": "Live (the default) or planned.",
    "accelerators": "How many accelerators it has.",
    "accelerator_model": "Their model.",
    "network_vendors": "Who supplies the network. Join several with +.",
    "topic": "What the statement is about.",
    "reading": (
        "Supply is tight or easing; InfiniBand demand is upgrades or new clusters; "
        "fabric choice is open or tied."
    ),
    "summary": "What was said, in a sentence.",
    "part": "The part's name. A later price of the same part replaces the earlier one.",
    "part_kind": "What sort of part it is.",
    "ports": "How many ports it has.",
    "price_low_usd": "The lowest price, in US dollars.",
    "price_high_usd": "The highest price, in US dollars.",
    "watts": "The power that it draws.",
    "priced_on": "When the price was seen.",
    "base": "The disclosed metric that is divided.",
    "line": "The line that gets this share of the base.",
    "supply_link.line": "The seller's line, of which a share is passed on.",
    "supplier": "The vendor or group that is paid.",
    "tier": "Direct for the last sale to the operator, upstream for a supplier's sale.",
    "from_quarter": "The first calendar quarter to which it applies, as 2026Q3.",
    "to_quarter": "The last. Empty means until further notice.",
    "low_pct": "The lowest share that is plausible, from 0 to 100.",
    "mid_pct": "The likeliest share, from 0 to 100.",
    "high_pct": "The highest share that is plausible, from 0 to 100.",
    "switch_pct": "The part of the line that is scale-out switches, from 0 to 100.",
    "set_on": "When it was last reviewed. The default is today.",
    "rationale": "Why you think so.",
    "currency": "A three-letter code, such as TWD.",
    "quarter": "A calendar quarter, as 2026Q3.",
    "per_usd": "How many of it one US dollar bought, on average over the quarter.",
}
_MARKET_UNITS = ("usd_billion", "usd_million", "percent", "multiple", "rank", "ports", "million_ports")


def column_guide(model: type[Record], field: str) -> str:
    return _GUIDES.get(f"{model.kind}.{field}") or _GUIDES[field]


def offered_values(model: type[Record], field: str, catalog: Catalog) -> list[str]:
    """The slugs or words for a drop-down; none for a column of free text."""
    if field == "unit":
        return list(_MARKET_UNITS) if model is MarketFigure else _vendor_units(catalog)
    lists = {
        "vendor": sorted(catalog.vendors),
        **dict.fromkeys(("metric", "of", "base", "line"), sorted(catalog.metrics)),
        "market": list(catalog.markets),
        "publisher": [*catalog.publishers, *(sorted(catalog.vendors) if model is Signal else ())],
        "supplier": [*sorted(catalog.vendors), *catalog.groups],
        "is_forecast": ["false", "true"],
    }
    return lists.get(field) or list(choices(model, field))


def _vendor_units(catalog: Catalog) -> list[str]:
    currencies = dict.fromkeys(
        ["usd", *sorted(vendor.currency.lower() for vendor in catalog.vendors.values())]
    )
    money = [f"{currency}_{scale}" for currency in currencies for scale in ("million", "billion")]
    return [*money[:2], "percent", "multiple", *money[2:]]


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
