"""The warehouse as the brief reads it: rows, names, and figures with their footnotes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import duckdb

from pipelines.brief.document import Bar, Chart, Note, Source, Text
from warehouse.database.query import Row, fetch
from warehouse.figures.figure import Figure, Interval, walk
from warehouse.figures.movement import in_words
from warehouse.figures.wording import amount, listed, ranged

NOT_DISCLOSED = "not disclosed"
_FIGURES = """
FROM figures LEFT JOIN (
    SELECT figure_id, list(input_id ORDER BY position) AS input_ids FROM raw.figure_inputs GROUP BY figure_id
) USING (figure_id)
"""
_MOST_INPUTS = 4
_TIGHT = 0.02
"""A range this narrow for its value is mere rounding, and is left to the footnote."""


class Reader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._figures: dict[str, Figure] = {}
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

    @cached_property
    def _names(self) -> dict[str, str]:
        rows = self.rows("SELECT slug, name FROM names WHERE section <> 'check' ORDER BY section = 'vendor'")
        return {row["slug"]: row["name"] for row in rows}

    def name(self, slug: str) -> str:
        return self._names.get(slug, slug)

    @cached_property
    def _nodes(self) -> dict[str, Row]:
        rows = self.rows(_FIGURES)
        return {row["figure_id"]: row for row in rows}

    def figure(self, figure_id: str) -> Figure:
        """With its whole tree."""
        if figure_id not in self._figures:
            row = dict(self._nodes[figure_id])
            interval = Interval(row.pop("value"), row.pop("low"), row.pop("high"))
            inputs = tuple(map(self.figure, row.pop("input_ids") or ()))
            self._figures[figure_id] = Figure(interval=interval, inputs=inputs, **row)
        return self._figures[figure_id]

    def find(self, sql: str, *parameters: object) -> Figure | None:
        """The figure in a query's first row."""
        row = self.first(sql, *parameters)
        return self.figure(row["figure_id"]) if row and row["figure_id"] else None

    def cite(self, item: Figure | Row, words: str | None = None) -> Text:
        """A figure, or a row's figure, in words and with its footnote."""
        figure = item if isinstance(item, Figure) else self.figure(item["figure_id"])
        return words or spoken(figure), self.note(figure)

    def note(self, figure: Figure) -> Note:
        self.cited.append(figure)
        value = ranged(*figure.interval, figure.unit)
        origin = figure.inputs[0] if figure.words and figure.inputs else figure
        if figure.words and figure.evidence != "filed":
            how = f"stated as “{figure.words}”" + (f", read as {value}" if "(" in value else "")
        else:
            how = f"{value}, {figure.status}: {figure.formula}"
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


def spoken(figure: Figure) -> str:
    if figure.unit == "quarters" and figure.interval.width < 0.1:
        return amount(figure.value, figure.unit, 2)
    is_rounding = not figure.hedged and figure.interval.width <= _TIGHT * abs(figure.value)
    if is_rounding and figure.status != "estimated" and figure.unit.isupper():
        return amount(figure.value, figure.unit)
    return in_words(figure)


def sources_of(figures: Sequence[Figure]) -> tuple[Source, ...]:
    """The documents and assumptions at the roots of these figures."""
    leaves = [leaf for figure in figures for leaf in walk([figure]) if not leaf.inputs]
    found = {
        leaf.source: Source(leaf.source, leaf.source_url, leaf.published_on) for leaf in leaves if leaf.source
    }
    return tuple(found.values())


def event_note(text: str, row: Row) -> Note:
    """For a milestone, a signal or any other row that names its own source."""
    sources = (Source(row["source"], row["source_url"], row.get("published_on")),) if row["source"] else ()
    return Note(text, sources, row["evidence"])


def _bar(label: str, fabric: str | None, figure: Figure) -> Bar:
    mark = "†" if figure.evidence == "unverified" else ""
    tooltip = f"{figure.label}: {in_words(figure)}, {figure.status}. {figure.source}. {figure.figure_id}"
    return Bar(
        label,
        spoken(figure).replace(" quarters", "") + mark,
        *figure.interval,
        fabric,
        figure.status == "estimated",
        tooltip,
    )
