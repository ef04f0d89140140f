"""A document as Markdown and as HTML, through the templates beside this file."""

import base64
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from pipelines.brief import markdown
from pipelines.brief.document import BriefDocument, Chart, Note, Text
from warehouse.figures.wording import web_link

UNVERIFIED_MARK = "†"


class Footnotes:
    """Numbers each note as it is first met, and so lists them all once the body is written."""

    def __init__(self) -> None:
        self.numbers: dict[Note, int] = {}

    def _pieces(self, text: str | Text) -> list[str | tuple[int, Note]]:
        pieces: list[str | tuple[int, Note]] = []
        for is_note, run in groupby(
            [text] if isinstance(text, str) else text, lambda part: isinstance(part, Note)
        ):
            parts = list(run)
            notes = [part for part in parts if isinstance(part, Note)]
            if not is_note:
                pieces.append("".join(map(str, parts)))
            elif any(note.evidence == "unverified" for note in notes):
                pieces.append(UNVERIFIED_MARK)
            pieces += [(self.numbers.setdefault(note, len(self.numbers) + 1), note) for note in notes]
        return pieces

    def as_markdown(self, text: str | Text) -> str:
        return "".join(
            markdown.escaped(piece) if isinstance(piece, str) else f"[^{piece[0]}]"
            for piece in self._pieces(text)
        )

    def as_html(self, text: str | Text) -> Markup:
        mark = Markup('<sup><a href="#note-{0}" title="{1}">{0}</a></sup>')
        return Markup().join(
            escape(markdown.one_line(piece))
            if isinstance(piece, str)
            else mark.format(piece[0], markdown.one_line(piece[1].text))
            for piece in self._pieces(text)
        )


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


def _chart(chart: Chart, *, as_image: bool) -> Markup:
    low, high = min(0, *(bar.low for bar in chart.bars)), max(0, *(bar.high for bar in chart.bars))
    template = _templates().get_template(f"{chart.shape}.svg.j2")
    svg = template.render(
        chart=chart, place=lambda value: (value - low) / (high - low or 1), as_image=as_image
    )
    if not as_image:
        return Markup(svg)
    encoded = base64.b64encode(svg.encode()).decode()
    return Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">').format(encoded, chart.title)


def to_markdown(document: BriefDocument) -> str:
    notes = Footnotes()
    return _templates().get_template("brief.md.j2").render(brief=document, notes=notes, say=notes.as_markdown)


def to_html(document: BriefDocument, *, embedded: bool = False) -> str:
    """A whole file that loads nothing. `embedded` is the body alone, for a page that bars inline SVG."""
    notes = Footnotes()
    template = _templates().get_template("body.html.j2" if embedded else "brief.html.j2")
    return template.render(
        brief=document, notes=notes, say=notes.as_html, draw=partial(_chart, as_image=embedded)
    )
