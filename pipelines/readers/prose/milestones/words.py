"""The vocabulary of headlines, as the catalog's `products.toml` gives it."""

from typing import Literal

from pipelines.readers.prose.milestones.products import Family
from warehouse.catalog import Item
from warehouse.records.fields import Stage


class Headlines(Item):
    organisations: tuple[str, ...]
    relevant: str
    sites: str
    networking: str
    other_products: str
    not_events: str
    software: str
    idioms: str
    beside: str
    future: str
    built_on: str
    descriptive: str
    stages: dict[Stage, str]
    standards: dict[Literal["document", "released", "unfinished"], str]
    deals: dict[Literal["closed", "agreed"], str]
    layers: dict[str, str]
    networks: dict[str, str]
    families: dict[str, Family]
