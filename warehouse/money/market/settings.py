"""What the catalog says about the market: its first quarter, which markets mean what, and its pools."""

from typing import Literal

from pydantic import Field

from warehouse.catalog import Catalog, Item
from warehouse.records.fields import Quarter

MapLayer = Literal["switches", "cards_and_optics", "optics", "scale_up", "other"]


class PoolEntry(Item):
    """The row of `who_gets_paid` that a pool makes."""

    of: str
    seller: str
    line: str
    fabric: str
    layer: str


class MarketSettings(Item):
    first_quarter: Quarter
    outsider_split: float = Field(ge=0, lt=1)
    rank_gap: float = Field(ge=0, lt=1)
    optics_markets: tuple[str, ...]
    former_switch_pct: dict[str, tuple[int, ...]]
    pools: dict[str, PoolEntry]


class Scopes(Item):
    """Each market, with the fabrics whose switches it counts."""

    switch_markets: dict[str, tuple[str, ...]]
    wider_markets: dict[str, tuple[str, ...]]
    fitted: dict[str, tuple[str, ...]]


def market_settings(catalog: Catalog) -> MarketSettings:
    return catalog.section("reconciliation", MarketSettings)


def market_scopes(catalog: Catalog) -> Scopes:
    return catalog.section("cross_checks", Scopes)
