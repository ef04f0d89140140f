"""A document as Markdown and as HTML, through the templates beside this file."""

import base64
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pipelines.brief import markdown
from pipelines.brief.document import Chart, Document, Text
from pipelines.brief.drawing import FONT_SIZE, lay_out
from pipelines.brief.footnotes import Footnotes, Mark
from warehouse.figures.wording import web_link

_CHART_SIZE = 310, 150
"""Narrow enough for a phone, and to stand beside the text on paper."""


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=lambda name: not str(name).endswith(".md.j2"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        web_link=web_link,
        address=markdown.address,
        at_line_start=markdown.at_line_start,
        one_line=markdown.one_line,
    )
    return environment


def _in_markdown(notes: Footnotes, text: str | Text) -> str:
    return "".join(
        markdown.escaped(piece) if isinstance(piece, str) else f"[^{piece.number}]"
        for piece in notes.pieces(text)
    )


def _in_html(notes: Footnotes, text: str | Text) -> Markup:
    return Markup().join(piece if isinstance(piece, str) else _mark(piece) for piece in notes.pieces(text))


def _mark(mark: Mark) -> Markup:
    anchor = Markup(' id="mark-{}"').format(mark.number) if mark.is_first else ""
    return Markup('<sup><a href="#note-{0}"{1} title="{2}">{0}</a></sup>').format(
        mark.number, anchor, mark.tooltip
    )


def _chart(chart: Chart, *, as_image: bool) -> Markup:
    template = _templates().get_template("chart.svg.j2")
    svg = template.render(
        title=chart.title, drawing=lay_out(chart, *_CHART_SIZE), font_size=FONT_SIZE, as_image=as_image
    )
    if not as_image:
        return Markup(svg)
    encoded = base64.b64encode(svg.encode()).decode()
    return Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">').format(encoded, chart.title)


def to_markdown(document: Document) -> str:
    notes = Footnotes(document)
    template = _templates().get_template("brief.md.j2")
    return template.render(brief=document, notes=notes, say=partial(_in_markdown, notes))


def to_html(document: Document, *, embedded: bool = False) -> str:
    """A whole file that loads nothing. `embedded` is the body alone, for a page that bars inline SVG."""
    notes = Footnotes(document, in_dashboard=embedded)
    template = _templates().get_template("body.html.j2" if embedded else "brief.html.j2")
    return template.render(
        brief=document, notes=notes, say=partial(_in_html, notes), draw=partial(_chart, as_image=embedded)
    )
