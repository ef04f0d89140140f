"""A brief or a results note before it has a format. Its strings are plain text, never markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from string import Formatter
from typing import ClassVar, NamedTuple

from warehouse.figures.figure import Figure
from warehouse.home.settings import USUAL_DASHBOARD


class CitedSource(NamedTuple):
    name: str
    url: str | None = None
    published_on: str | None = None


@dataclass(frozen=True)
class Note:
    """What backs one figure or event. Those that stand side by side make one footnote."""

    text: str
    sources: tuple[CitedSource, ...] = ()
    evidence: str | None = None
    figure_id: str | None = None


Text = tuple[str | Note, ...]
"""Words, with each footnote where its mark goes."""


def phrase(template: str, *parts: str | Text) -> Text:
    """Like `str.format`, for parts that may carry footnotes. Outside text goes in `parts` only."""
    pieces: list[str | Note] = []
    remaining = iter(parts)
    for literal, field, _, _ in Formatter().parse(template):
        part = () if field is None else next(remaining)
        pieces += [literal, *([part] if isinstance(part, str) else part)]
    return tuple(piece for piece in pieces if piece)


def joined(parts: Iterable[str | Text | None], by: str = " ") -> Text:
    """Empty parts are left out."""
    present = [part for part in parts if part]
    return phrase(by.join("{}" for _ in present), *present)


def series(parts: Sequence[str | Text]) -> Text:
    """`A, B and C`."""
    return joined([joined(parts[:-1], ", "), *parts[-1:]], " and ")


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: Text
    lead: str | None = None
    """The finding, in bold, before the words that support it."""


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    items: Sequence[Paragraph]


@dataclass(frozen=True)
class BriefTable:
    """A table whose last columns, from `first_number` on, are numbers."""

    kind: ClassVar[str] = "grid"
    headings: Sequence[str | Text]
    rows: Sequence[Sequence[str | Text]]
    first_number: int


class Layer(NamedTuple):
    """One part of every column, in a fabric's colour if it has one. None is unknown."""

    name: str
    fabric: str | None
    values: Sequence[float | None]


class Column(NamedTuple):
    label: str
    words: str
    """Its total, which is written above it."""


@dataclass(frozen=True)
class Chart:
    """Stacked columns. Markdown leaves it out, so the words must not lean on it."""

    kind: ClassVar[str] = "chart"
    title: str
    columns: Sequence[Column]
    layers: Sequence[Layer]
    footnote: str


Block = Paragraph | Bullets | BriefTable | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    day: date
    thesis: Paragraph | None
    sections: Sequence[Section]
    closing: str = ""
    """The one line of housekeeping."""
    figures: Sequence[Figure] = ()
    """Those that it quotes."""
    dashboard: str = USUAL_DASHBOARD
    """Where a note's link to its figure leads."""
    as_of: date | None = None
    """Set if it shows a past day, which those links then keep."""

    @property
    def word_count(self) -> int:
        """Before the notes, with the headings, the tables and every label of a chart."""
        texts: list[str | Text] = [self.title, self.closing, *(_texts(self.thesis) if self.thesis else ())]
        for part in self.sections:
            texts += [part.title, *(text for block in part.blocks for text in _texts(block))]
        return sum(len(plain(text).split()) for text in texts)


def _texts(block: Block) -> Iterator[str | Text]:
    match block:
        case Paragraph():
            yield from (block.lead or "", block.text)
        case Bullets():
            yield from (text for item in block.items for text in _texts(item))
        case BriefTable():
            yield from (cell for row in (block.headings, *block.rows) for cell in row)
        case Chart():
            yield from (block.title, block.footnote, *(layer.name for layer in block.layers))
            yield from (text for column in block.columns for text in column)


def plain(text: str | Text) -> str:
    return text if isinstance(text, str) else "".join(part for part in text if isinstance(part, str))


def shortened(name: str, most_words: int = 8) -> str:
    """For a name from outside, which could be of any length. Its note has the whole."""
    words = name.split()
    return " ".join(words[:most_words]) + "…" * (len(words) > most_words)


def notes_of(text: str | Text) -> tuple[Note, ...]:
    return tuple(part for part in text if isinstance(part, Note))


def section(title: str, *blocks: Block | None) -> Section:
    return Section(title, [block for block in blocks if block])


def paragraph(*sentences: str | Text | None, lead: str | None = None) -> Paragraph | None:
    """Each sentence's notes move to its end, so that one footnote serves it."""
    text = joined((plain(each), *notes_of(each)) for each in sentences if each)
    return Paragraph(text, lead) if text or lead else None
