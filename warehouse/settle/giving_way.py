"""Where the user had a vendor, a metric or an assumption before the starter data did, theirs stands."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from warehouse.catalog import Catalog
from warehouse.records.assumed import Allocation, Assumed, Pool, SupplyLink
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.provenance import Sourced
from warehouse.stores.archive import Document
from warehouse.stores.inputs import Notice

Row = Sourced[Record]
_NAMING_FIELDS: dict[type[Record], dict[str, str]] = {
    VendorFigure: {"vendor": "vendors", "metric": "metrics", "of": "metrics"},
    MarketFigure: {"market": "markets", "publisher": "publishers"},
    Allocation: {"vendor": "vendors", "base": "metrics", "line": "metrics"},
    SupplyLink: {"vendor": "vendors", "line": "metrics"},
}
"""The fields that hold a slug, each with its section of the catalog."""


def _moved(catalog: Catalog) -> dict[str | None, str]:
    """The vendors that ship under one slug, and that the user tracks under another."""
    return {slug: own for slug, own in catalog.stand_ins["vendors"].items() if own and own != slug}


def documents_under_own_slugs(catalog: Catalog, documents: Iterable[Document]) -> tuple[Document, ...]:
    moved = _moved(catalog)
    return tuple(
        item.model_copy(update={"vendor": moved[item.vendor]}) if item.vendor in moved else item
        for item in documents
    )


def under_own_slugs(catalog: Catalog, rows: Sequence[Row]) -> Sequence[Row]:
    moved = _moved(catalog)
    if not moved:
        return rows
    return [
        replace(row, record=row.record.model_copy(update={"vendor": moved[vendor]}))
        if (vendor := getattr(row.record, "vendor", None)) in moved
        else row
        for row in rows
    ]


def fitting_rows(
    catalog: Catalog, shipped: Sequence[Row], entered: Iterable[Row]
) -> tuple[Sequence[Row], list[Notice]]:
    """The starter rows that still mean what they say under this catalog, and a word on the others."""
    if not any(catalog.stand_ins.values()):
        return shipped, []
    stated = {_topic(row.record) for row in entered if row.retracted_at is None} - {None}
    kept: list[Row] = []
    left_out: Counter[str] = Counter()
    for row, moved in zip(shipped, under_own_slugs(catalog, shipped), strict=True):
        theirs = {
            slug: catalog.stand_ins[section][slug]
            for field, section in _NAMING_FIELDS.get(type(row.record), {}).items()
            if (slug := getattr(row.record, field)) in catalog.stand_ins[section]
        }
        if unlike := [slug for slug, stand_in in theirs.items() if stand_in is None]:
            left_out[unlike[0]] += 1
        elif not theirs or _topic(moved.record) not in stated:
            kept.append(moved)
    words = "Your catalog defines {} otherwise, so the starter data's rows for it are not used ({})."
    return kept, [Notice("starter", None, words.format(*item), is_fault=False) for item in left_out.items()]


def _topic(row: Record) -> Hashable:
    if isinstance(row, VendorFigure) and row.basis in ("reported", "stated"):
        return row.vendor, row.metric, row.measure, row.of, row.period
    return None


def displaces(own: Sourced[Assumed], other: Sourced[Assumed]) -> bool:
    """Whether a user's assumption stands for the same dollars as a starter one, under any line's name."""
    theirs, ours = own.record, other.record
    if isinstance(theirs, Pool) or isinstance(ours, Pool):
        return False
    if (own.origin, other.origin) != ("user", "starter") or theirs.vendor != ours.vendor:
        return False
    if isinstance(theirs, SupplyLink) and isinstance(ours, SupplyLink):
        return theirs.line == ours.line and theirs.mid_pct + ours.mid_pct > 100
    assert isinstance(theirs, Allocation) and isinstance(ours, Allocation)
    if theirs.base == ours.base and theirs.mid_pct + ours.mid_pct > 100:
        return True
    return theirs.fabric is not None and (theirs.network == ours.network or theirs.line == ours.base)
