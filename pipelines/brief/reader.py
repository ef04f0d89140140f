"""The warehouse as a document reads it: rows, names, and figures with their notes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import cast, get_args

import duckdb

from pipelines.brief.document import CitedSource, Column, Note, Text
from warehouse.database.labels import stored_labels
from warehouse.database.query import Row, fetch
from warehouse.database.stored_figures import StoredFigures
from warehouse.figures.figure import Figure, walk
from warehouse.figures.prose import figure_words, quotation, round_words
from warehouse.figures.wording import inside_a_sentence
from warehouse.records.fields import Fabric
from warehouse.records.periods import quarter_index, quarter_label

_HOW = {"estimated": ", our estimate", "bridged": ", from a stated rate", "derived": ", worked out"}


class BriefReader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self.figure = StoredFigures(connection).__getitem__
        self.name = stored_labels(connection)
        self.cited: list[Figure] = []

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return fetch(self._connection, sql, parameters)

    def first(self, sql: str, *parameters: object) -> Row | None:
        return next(iter(self.rows(sql, *parameters)), None)

    def noun(self, slug: str) -> str:
        """A name inside a sentence. A fabric's keeps its capital."""
        name = self.name(slug)
        fabrics = {self.name(fabric) for fabric in get_args(Fabric) if fabric not in ("either", "other")}
        return name if name.partition(" ")[0] in fabrics else inside_a_sentence(name)

    @cached_property
    def today(self) -> date:
        """The day of the build."""
        return cast(date, self.rows("FROM raw.today")[0]["today"])

    @cached_property
    def quarter(self) -> str | None:
        """The default quarter: the latest that most of the money has reported."""
        row = self.first("SELECT quarter FROM paid_quarters WHERE is_default")
        return row["quarter"] if row else None

    @cached_property
    def pools(self) -> set[str]:
        return {row["seller"] for row in self.rows("SELECT DISTINCT seller FROM money_map WHERE is_pool")}

    def quarters_back(self, count: int) -> str:
        """The quarter so far before the default one. With none, every quarter sorts after this."""
        return quarter_label(quarter_index(self.quarter) - count) if self.quarter else ""

    def cite(self, item: Figure | Row, words: str | None = None) -> Text:
        """A figure, or a row's figure, in words and with its note, which has the range."""
        figure = self._figure_of(item)
        return round_words(figure) if words is None else words, self.note(figure)

    def note(self, item: Figure | Row) -> Note:
        self.cited.append(figure := self._figure_of(item))
        return figure_note(figure)

    def column(self, label: str, row: Row, words: str | None = None) -> Column:
        self.cited.append(figure := self._figure_of(row))
        return Column(label, words or round_words(figure))

    def _figure_of(self, item: Figure | Row) -> Figure:
        return self.labelled(item if isinstance(item, Figure) else self.figure(item["figure_id"]))

    def labelled(self, figure: Figure) -> Figure:
        """Guidance has the label of what it guides, and must not pass for a result."""
        if figure.figure_id in self._guidance and not figure.label.endswith("(guidance)"):
            return replace(figure, label=f"{figure.label} (guidance)")
        return figure

    @cached_property
    def _guidance(self) -> set[str]:
        return {row["figure_id"] for row in self.rows("SELECT figure_id FROM vendor_guidance")}


def figure_note(figure: Figure) -> Note:
    parts = f"{figure.label}: {figure_words(figure)}{_HOW.get(figure.status, '')}.", quotation(figure)
    return Note(" ".join(filter(None, parts)), sources_of([figure]), figure.evidence, figure.figure_id)


def sources_of(figures: Sequence[Figure]) -> tuple[CitedSource, ...]:
    """The documents at the roots of these figures, the newest first, and then the assumptions."""
    leaves = [leaf for leaf in walk(figures) if leaf.source and not leaf.inputs]
    leaves.sort(key=lambda leaf: (leaf.evidence is not None, leaf.published_on or ""), reverse=True)
    return tuple({CitedSource(str(leaf.source), leaf.source_url, leaf.published_on): None for leaf in leaves})


def event_note(text: str, row: Row) -> Note:
    """For a milestone, a signal or any other row that names its own source."""
    sources = (
        (CitedSource(row["source"], row["source_url"], row.get("published_on")),) if row["source"] else ()
    )
    return Note(text, sources, row["evidence"])
