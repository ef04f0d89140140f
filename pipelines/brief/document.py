"""The brief before it has a format. Its strings are all plain text, so nothing in them can become markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from string import Formatter
from typing import ClassVar, Literal, NamedTuple

from warehouse.figures.figure import Figure


class CitedSource(NamedTuple):
    name: str
    url: str | None = None
    published_on: str | None = None


@dataclass(frozen=True)
class Note:
    """A footnote. Equal notes share a number."""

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
    """The finding, in bold, before the words that support it. It holds no figure."""


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    items: Sequence[Paragraph]


@dataclass(frozen=True)
class BriefTable:
    """A table whose last columns, from `first_number` on, are numbers."""

    kind: ClassVar[str] = "grid"
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    first_number: int


class Bar(NamedTuple):
    label: str
    words: str
    value: float
    low: float
    high: float
    fabric: str | None
    is_estimate: bool
    tooltip: str


@dataclass(frozen=True)
class Chart:
    """Drawn in HTML only; it shows nothing that the words leave unsaid, but for earlier periods."""

    kind: ClassVar[str] = "chart"
    shape: Literal["rows", "columns"]
    title: str
    bars: Sequence[Bar]
    footnote: str


Block = Paragraph | Bullets | BriefTable | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class BriefDocument:
    day: date
    preface: str
    sections: Sequence[Section]
    figures: Sequence[Figure] = ()


def section(title: str, *blocks: Block | None) -> Section:
    return Section(title, [block for block in blocks if block])


def paragraph(*sentences: str | Text | None, lead: str | None = None) -> Paragraph | None:
    text = joined(sentences)
    return Paragraph(text, lead) if text or lead else None
