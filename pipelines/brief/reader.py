"""The warehouse as the brief reads it: rows, names, and figures with their footnotes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import duckdb

from pipelines.brief.document import Bar, Chart, CitedSource, Note, Text
from warehouse.database.labels import stored_labels
from warehouse.database.query import Row, fetch
from warehouse.database.stored_figures import StoredFigures
from warehouse.figures.figure import Figure, walk
from warehouse.figures.wording import figure_text, in_words, interval_text, listed

NOT_DISCLOSED = "not disclosed"
_MOST_INPUTS = 4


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

    @cached_property
    def quarter(self) -> str | None:
        """The default quarter: the latest whose bases are all firm."""
        row = self.first("SELECT quarter FROM paid_quarters WHERE is_default")
        return row["quarter"] if row else None

    def cite(self, item: Figure | Row, words: str | None = None) -> Text:
        """A figure, or a row's figure, in words and with its footnote."""
        figure = item if isinstance(item, Figure) else self.figure(item["figure_id"])
        return words or in_words(figure), self.note(figure)

    def note(self, figure: Figure) -> Note:
        self.cited.append(figure)
        origin = figure.inputs[0] if figure.words and figure.inputs else figure
        if figure.words and figure.evidence != "filed":
            read_as = interval_text(*figure.interval, figure.unit)
            how = f"stated as “{figure.words}”" + (f", read as {read_as}" if read_as.ends else "")
        else:
            how = f"{figure_text(figure)}, {figure.status}: {figure.formula}"
            if 1 < len(figure.inputs) <= _MOST_INPUTS:
                how += f", from {listed([in_words(item) for item in figure.inputs])}"
        remark = f" {origin.note}" if origin.note and figure.evidence != "filed" else ""
        return Note(
            f"{figure.label}: {how}.{remark}", sources_of([figure]), figure.evidence, figure.figure_id
        )

    def chart(
        self, shape: Literal["rows", "columns"], title: str, rows: Sequence[tuple[str, str | None, Row]]
    ) -> Chart | None:
        """From each bar's label, fabric and row. One bar is no chart."""
        figures = [self.figure(row["figure_id"]) for _, _, row in rows]
        if len(figures) < 2 or len({figure.unit for figure in figures}) > 1:
            return None
        bars = [_bar(label, fabric, figure) for (label, fabric, _), figure in zip(rows, figures, strict=True)]
        names = list(dict.fromkeys(source.name for source in sources_of(figures[::-1])))
        more = [f"{len(names) - 3} more"] if len(names) > 3 else []
        bridged = [bar.label for bar, figure in zip(bars, figures, strict=True) if figure.status == "bridged"]
        remark = f"Bridged from a stated rate: {listed(bridged)}. " if bridged else ""
        return Chart(shape, title, bars, f"{remark}Sources: {listed([*names[:3], *more])}.")


def sources_of(figures: Sequence[Figure]) -> tuple[CitedSource, ...]:
    """The documents and assumptions at the roots of these figures."""
    leaves = [leaf for figure in figures for leaf in walk([figure]) if not leaf.inputs]
    found = {
        leaf.source: CitedSource(leaf.source, leaf.source_url, leaf.published_on)
        for leaf in leaves
        if leaf.source
    }
    return tuple(found.values())


def event_note(text: str, row: Row) -> Note:
    """For a milestone, a signal or any other row that names its own source."""
    sources = (
        (CitedSource(row["source"], row["source_url"], row.get("published_on")),) if row["source"] else ()
    )
    return Note(text, sources, row["evidence"])


def _bar(label: str, fabric: str | None, figure: Figure) -> Bar:
    mark = "†" if figure.evidence == "unverified" else ""
    tooltip = f"{figure.label}: {figure_text(figure)}, {figure.status}. {figure.source}. {figure.figure_id}"
    return Bar(
        label,
        in_words(figure).replace(" quarters", "") + mark,
        *figure.interval,
        fabric,
        figure.status == "estimated",
        tooltip,
    )
