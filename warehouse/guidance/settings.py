"""What the catalog says about the outlook."""

from pydantic import Field

from warehouse.catalog import Catalog, Item
from warehouse.records.fields import Quarter


class OutlookSettings(Item):
    last_quarter: Quarter
    least_error: float = Field(ge=0, lt=1)
    untried_error: float = Field(ge=0, lt=1)
    soaring: float = Field(gt=1)
    optics_markets: tuple[str, ...]
    no_parent: tuple[str, ...]
    parents: dict[str, dict[str, str]]
    follows: dict[str, dict[str, str]]

    def parent(self, vendor: str, metric: str) -> str | None:
        return self.parents.get(vendor, {}).get(metric, None if metric in self.no_parent else "revenue")


def outlook_settings(catalog: Catalog) -> OutlookSettings:
    return catalog.section("outlook", OutlookSettings)
