"""Records that are listed as they are, and the catalog's names, as tables."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from warehouse.catalog import Catalog, Item
from warehouse.database.tables import Table
from warehouse.records.entered import Deployment, ExchangeRate, Milestone, Price, Record, Signal
from warehouse.records.extracted import Top500Count
from warehouse.records.fields import name_key
from warehouse.records.provenance import Sourced
from warehouse.stores.inputs import Inputs, R

IDENTITY: dict[type[Record], tuple[str, ...]] = {
    Milestone: ("organisation", "product", "stage", "date"),
    Deployment: ("operator", "cluster", "status", "date"),
    Signal: ("published_on", "publisher", "topic", "reading"),
    Price: ("part",),
    ExchangeRate: ("currency", "quarter"),
    Top500Count: ("edition", "family"),
}
"""The fields that make two rows of a kind the same thing."""
_DESCRIBING = {"name", "description", "includes", "excludes"}
_OF_THE_PART = ("fabric", "vendor", "ports", "port_speed_gbps", "watts")
_ORIGINS = ("starter", "archive", "user")


def identity(record: Record) -> tuple[str, ...]:
    return tuple([name_key(str(getattr(record, name))) for name in IDENTITY[type(record)]])


def _weakest_first(inputs: Inputs, model: type[R]) -> list[Sourced[R]]:
    return sorted(
        inputs.of(model), key=lambda row: (_ORIGINS.index(row.origin), row.sequence, row.recorded_at)
    )


def standing(inputs: Inputs, model: type[R]) -> list[Sourced[R]]:
    """One row per identity: the user's last entry, else the archive's newest, else the starter row."""
    return list(standing_by_identity(inputs, model).values())


def standing_by_identity(inputs: Inputs, model: type[R]) -> dict[tuple[str, ...], Sourced[R]]:
    return inputs.once(_standing, model)


def _standing(inputs: Inputs, model: type[R]) -> dict[tuple[str, ...], Sourced[R]]:
    rows = {identity(row.record): row for row in _weakest_first(inputs, model)}
    return {key: rows[key] for key in sorted(rows)}


def listed_prices(inputs: Inputs) -> list[Price]:
    """The standing price of each part. What it leaves blank about the part is kept from the row before."""
    listed: dict[tuple[str, ...], Price] = {}
    for row in _weakest_first(inputs, Price):
        price, key = row.record, identity(row.record)
        if (earlier := listed.get(key)) and earlier.part_kind == price.part_kind:
            blank = [
                name for name in _OF_THE_PART if getattr(price, name) == Price.model_fields[name].default
            ]
            price = price.model_copy(update={name: getattr(earlier, name) for name in blank})
        listed[key] = price
    return [listed[key] for key in sorted(listed)]


def _listed(inputs: Inputs, model: type[Record]) -> Sequence[Record]:
    return listed_prices(inputs) if model is Price else [row.record for row in standing(inputs, model)]


class _Product(NamedTuple):
    organisation: str
    product: str
    product_key: str


def event_tables(inputs: Inputs) -> list[Table]:
    named = dict.fromkeys(
        (row.record.organisation, row.record.product) for row in standing(inputs, Milestone)
    )
    return [
        *(Table(f"{model.kind}s", model, _listed(inputs, model)) for model in IDENTITY),
        Table("products", _Product, [_Product(*names, name_key("".join(names))) for names in named]),
    ]


class CheckRule(Item):
    title: str
    rule: str


class _NameRow(NamedTuple):
    section: str
    slug: str
    name: str
    description: str | None = None
    includes: str | None = None
    excludes: str | None = None


class _Label(NamedTuple):
    slug: str
    name: str


class _NetworkLine(NamedTuple):
    vendor: str
    metric: str
    position: int


class _MetricKind(NamedTuple):
    metric: str
    kind: str


class _Today(NamedTuple):
    today: date


def catalog_tables(catalog: Catalog, today: date) -> list[Table]:
    rules = catalog.section("checks", dict[str, CheckRule])
    names = [_NameRow("check", slug, item.title, item.rule) for slug, item in rules.items()]
    for section in ("metric", "market", "vendor", "buyer", "publisher", "group", "fabric"):
        for slug, entry in getattr(catalog, "sellers" if section == "vendor" else f"{section}s").items():
            names.append(_NameRow(section, slug, **entry.model_dump(include=_DESCRIBING)))
    network_lines = [
        _NetworkLine(slug, metric, position)
        for slug, vendor in catalog.sellers.items()
        for position, metric in enumerate(dict.fromkeys(vendor.network_lines), start=1)
    ]
    kinds = [_MetricKind(slug, metric.kind) for slug, metric in catalog.metrics.items()]
    return [
        Table("network_lines", _NetworkLine, network_lines),
        Table("metric_kinds", _MetricKind, kinds),
        Table("names", _NameRow, names),
        Table("labels", _Label, [_Label(*pair) for pair in catalog.labels().items()]),
        Table("today", _Today, [_Today(today)]),
    ]
