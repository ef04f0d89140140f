"""IDs and labels for one vendor's figures."""

from dataclasses import dataclass
from functools import cache

from warehouse.catalog import Catalog
from warehouse.figures.wording import MEASURE_WORDS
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
        """The metric's name inside a sentence: "networking revenue", but "AI revenue"."""
        return _inside_a_sentence(self.catalog.metrics[metric].name)

    def term(self, metric: str, span: Span) -> str:
        return f"{self.noun(metric)} {span.fiscal_label}"

    def label(self, what: str, span: Span) -> str:
        return f"{self.catalog.vendors[self.vendor].name} {what}, {span.fiscal_label}"

    def key_label(self, key: Key) -> str:
        measure = f"share of {self.noun(key.of)}" if key.of else MEASURE_WORDS.get(key.measure)
        return self.label(self.noun(key.metric) + (f", {measure}" if measure else ""), key.span)


@cache
def _inside_a_sentence(name: str) -> str:
    is_acronym = any(letter.isupper() for letter in name.partition(" ")[0][1:])
    return name if is_acronym else name[:1].lower() + name[1:]
