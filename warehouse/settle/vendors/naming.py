"""IDs and labels for one vendor's figures."""

from dataclasses import dataclass

from warehouse.catalog import Catalog
from warehouse.records.periods import Span
from warehouse.settle.vendors.settled import Key


@dataclass(frozen=True)
class Naming:
    catalog: Catalog
    vendor: str

    def figure_id(self, name: str, span: Span) -> str:
        """A place, so that a link to a figure outlives the bridge that first filled it."""
        return f"{self.vendor}.{name}.{span.fiscal_label}"

    def noun(self, metric: str) -> str:
        return self.catalog.noun(metric)

    def term(self, metric: str, span: Span) -> str:
        return f"{self.noun(metric)} {span.fiscal_label}"

    def label(self, what: str, span: Span) -> str:
        return f"{self.catalog.vendors[self.vendor].name} {what}, {span.fiscal_label}"

    def key_label(self, key: Key) -> str:
        if key.measure == "level":
            return self.label(self.noun(key.metric), key.span)
        measure = f"share of {self.noun(key.of)}" if key.of else self.noun(key.measure)
        return self.label(f"{self.noun(key.metric)}, {measure}", key.span)
