"""Figures as cells, cards and derivations. A stored figure is given by its ID, and links to its page."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import data
from dashboard.ui.addresses import draw, page_address
from dashboard.ui.charts import fabric_colour
from dashboard.ui.marks import evidence_mark, footing_mark, status_mark, tag
from dashboard.ui.tables import table
from dashboard.ui.text import joined, link, page_link, small
from warehouse.database.query import Row
from warehouse.figures.figure import Figure, walk
from warehouse.figures.prose import quotation
from warehouse.figures.wording import UNKNOWN, FigureText, bounds_text, leading_text

FigureOrId = Figure | str | None
"""A `Figure` is one that the page worked out, which the warehouse lacks. None is unknown."""
_LEVELS_OPEN = 3


def _resolved(item: FigureOrId) -> Figure | None:
    return item if isinstance(item, Figure) else data.figure(item)


def _number(figure: Figure | None, *, stored: bool, text: FigureText | None = None) -> Markup:
    if figure is None:
        return Markup('<span class="fs-unknown">{}</span>').format(UNKNOWN)
    text = text or leading_text(figure)
    words = Markup("<b>{}</b>").format(text.value)
    if text.ends:
        words += Markup(' <span class="fs-range">({})</span>').format(text.ends)
    if not stored:
        return Markup('<span class="fs-figure">{}</span>').format(words)
    address = page_address("figure", id=figure.figure_id)
    return Markup('<a class="fs-figure" href="{}" title="{}">{}</a>').format(address, figure.label, words)


def _marks(figure: Figure | None, *, words: bool = True) -> Markup:
    status, evidence = (figure.status, figure.evidence) if figure else (None, None)
    if figure and figure.status == "estimated" and words:
        return Markup('<span class="fs-whole">{}</span>').format(footing_mark(figure))
    edited = figure and figure.is_edited and tag("your edit")
    marks = [status_mark(status, words=words), edited, evidence_mark(evidence, words=words)]
    return Markup('<span class="fs-whole">{}</span>').format(joined(*marks, by=" · " if words else ""))


def figure_cell(item: FigureOrId, *, marks: bool = True, text: FigureText | None = None) -> Markup:
    """`$4.5B (2.8 to 5.5) ○†`. `text` stands in for the figure's own."""
    return _stored_cell(item, marks, text) if isinstance(item, str) else _cell(item, marks, text)


def _cell(item: FigureOrId, marks: bool, text: FigureText | None) -> Markup:
    figure = _resolved(item)
    number = _number(figure, stored=isinstance(item, str), text=text)
    return joined(number, _marks(figure, words=False), by="\u00a0") if marks and figure else number


_stored_cell = data.at_hand(4000)(_cell)


@data.at_hand(1000)
def _sources(figure_id: str) -> Markup:
    """The newest document alone would pass for the source of all of it, as one seller's would for a pool."""
    figure = data.stored_figure(figure_id)
    others = {item.source for item in walk([figure]) if item.evidence and not item.inputs} - {figure.source}
    more = others and page_link(f"and {len(others)} more", "figure", id=figure_id)
    return joined(link(figure.source, figure.source_url), small(more))


def figure_table(
    rows: Sequence[Row],
    cells: Callable[[Row], Mapping[str, object]],
    *,
    heading: str = "Figure",
    empty: str = "There are no figures for this selection.",
) -> None:
    """For rows with a `figure_id`: their own `cells`, then the range, status, evidence and source."""
    lines = []
    for row in rows:
        figure = data.figure(row["figure_id"])
        lines.append(
            {
                **cells(row),
                heading: joined(
                    figure_cell(row["figure_id"], marks=False), figure and small(bounds_text(figure))
                ),
                "Status": status_mark(figure.status if figure else None),
                "Evidence": footing_mark(figure, sign=False) if figure else None,
                "Source": _sources(row["figure_id"]) if figure else None,
            }
        )
    table(lines, right=[heading], empty=empty)


def card(
    title: str,
    item: FigureOrId = None,
    *,
    note: object = None,
    fabric: str | None = None,
    text: object = None,
) -> Markup:
    """A headline figure, for `cards`. With `text`, it shows that instead: a count, a date."""
    figure = _resolved(item)
    if text is None:
        value, marks = _number(figure, stored=isinstance(item, str)), _marks(figure)
    else:
        value, marks = Markup("<b>{}</b>").format(text), Markup()
    edge = Markup(' style="border-top:3px solid {}"').format(fabric_colour(fabric)) if fabric else ""
    return Markup(
        '<div class="fs-card"{}><div class="fs-title">{}</div><div class="fs-value">{}</div>{}{}</div>'
    ).format(edge, title, value, marks, small(note))


def cards(*items: Markup) -> None:
    """A row of cards, which wraps on a narrow screen."""
    draw(Markup('<div class="fs-cards">{}</div>').format(joined(*items)))


def derivation(figure_id: str) -> None:
    """A stored figure's tree, down to its sources."""
    draw(_stored_tree(figure_id))


def workings(title: str, figures: Sequence[Figure]) -> None:
    """The trees of figures that the page worked out, in an expander. They are drawn once it is opened."""
    with (expander := st.expander(title, key=f"_{title}", on_change="rerun")):
        if expander.open:
            draw(joined(*(_tree(figure, stored=False) for figure in figures)))


@data.at_hand(20)
def _stored_tree(figure_id: str) -> Markup:
    return _tree(data.stored_figure(figure_id), stored=True)


def _tree(figure: Figure, *, stored: bool) -> Markup:
    return Markup('<div class="fs-tree">{}</div>').format(_branch(figure, stored, set(), 0))


def _branch(figure: Figure, stored: bool, seen: set[int], depth: int) -> Markup:
    if (
        figure.formula == "as stated"
        and len(figure.inputs) == 1
        and figure.note in (None, figure.inputs[0].note)
    ):
        # A level that only repeats its statement would be the same line twice.
        return _branch(figure.inputs[0], stored, seen, depth)
    head = joined(_number(figure, stored=stored), figure.label, _marks(figure), by=" \u00a0")
    if not figure.inputs:
        said = f"Stated: {figure.words}" if figure.words else figure.formula
        source = joined(link(figure.source, figure.source_url), figure.published_on, by=", ")
        lines = [
            said,
            quotation(figure),
            figure.note,
            source and joined("Source:", source),
        ]
        return Markup('<div class="fs-leaf">{}{}</div>').format(head, joined(*map(small, lines)))
    if id(figure) in seen:
        return Markup('<div class="fs-leaf">{}{}</div>').format(head, small("Worked out above"))
    seen.add(id(figure))
    return Markup("<details{}><summary>{}{}{}</summary>{}</details>").format(
        " open" if depth < _LEVELS_OPEN else "",
        head,
        small(f"= {figure.formula}"),
        small(figure.note),
        joined(*(_branch(item, stored, seen, depth + 1) for item in figure.inputs)),
    )
