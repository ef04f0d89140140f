"""A page, a feed item or a text, reduced to what the grammar reads."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from pipelines.readers.documents.dates import stated_date
from pipelines.readers.documents.figure_cells import cell_figure, is_figure

OPENING_BLOCKS = 12
CAPTION_LINES = 6
_HEADING_WORDS = 14
BULLET = re.compile(r"[•◦▪●·○■‣➢\uf000-\uf0ff]\s*|[-*–]\s+|o (?=[A-Z])")
"""Word's own bullets come out of a PDF as private characters, and as the letter o."""
_LOOSE_HYPHEN = re.compile(r"(?<=[a-z])(?: -|–)(?=[a-z]|GAAP)")
_INVISIBLE = re.compile(r"[®™\u00ad\u200b-\u200f\ufeff\ufffe\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_RAISED_DIGITS = re.compile(r"[⁰¹²³⁴-⁹⁽⁾]+")
_OPENS_A_FIGURE = re.compile(r"(?:[A-Z]{1,2})?[$€£¥] ?\(?|\(")
_CLOSES_A_FIGURE = re.compile(r"[)% ]+|\)? ?(?:p?pts?|bps|[mb]illion)")
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"})
_BOILERPLATE = re.compile(r"About\b[^\d%$]{0,60}")


class TextBlock(NamedTuple):
    text: str
    kind: Literal["title", "heading", "paragraph", "item"] = "paragraph"


class Cell(NamedTuple):
    """It covers the columns from `first` up to, but not, `end`: none, if only its order is known."""

    first: int
    end: int
    text: str


class TableGrid(NamedTuple):
    """A table, whatever it came in. Its rows include its titles and headings."""

    rows: list[list[Cell]]
    caption: tuple[str, ...]
    """The lines just above the table."""


@dataclass
class Article:
    title: str = ""
    blocks: list[TextBlock] = field(default_factory=list)
    grids: list[TableGrid] = field(default_factory=list)
    url: str | None = None
    site: str = ""
    """The name of the site or the feed."""
    author: str = ""
    published: date | None = None
    left_out: list[str] = field(default_factory=list)
    """The names of an e-mail's attachments that are not documents, or cannot be opened."""

    @property
    def body(self) -> list[TextBlock]:
        """The blocks before the closing "About …"."""
        ends = (
            index
            for index, block in enumerate(self.blocks)
            if index > 1 and block.kind == "heading" and _BOILERPLATE.fullmatch(block.text)
        )
        return self.blocks[: next(ends, None)]

    @property
    def passages(self) -> list[TextBlock]:
        """The title, once, and the body."""
        return [TextBlock(self.title, "title"), *(block for block in self.body if block.text != self.title)]

    @property
    def opening(self) -> list[str]:
        return [self.title, *(block.text for block in self.body[:OPENING_BLOCKS])]

    @property
    def lead(self) -> str:
        return next((block.text for block in self.body if block.kind == "paragraph"), "")

    @property
    def dateline(self) -> date | None:
        return next(filter(None, map(stated_date, self.opening)), None)


def tidy(text: str) -> str:
    # A footnote's raised digit goes first, since normalising would make it part of the number before it.
    visible = _RAISED_DIGITS.sub("", _INVISIBLE.sub("", text))
    plain = " ".join(unicodedata.normalize("NFKC", visible).translate(_PLAIN_MARKS).split())
    return _LOOSE_HYPHEN.sub("-", plain)


def joined_cells(cells: list[Cell]) -> list[Cell]:
    """Without the empty ones, and with a figure's "$" and ")%", which often have cells to themselves."""
    joined: list[Cell] = []
    for cell in (cell for cell in cells if cell.text):
        before = joined[-1].text if joined else ""
        closes = is_figure(before) or before in ("—", "–", "-")
        if _OPENS_A_FIGURE.fullmatch(before) and cell_figure(f"{before} {cell.text}"):
            joined[-1] = Cell(joined[-1].first, cell.end, f"{before} {cell.text}")
        elif closes and _CLOSES_A_FIGURE.fullmatch(cell.text):
            joined[-1] = joined[-1]._replace(text=before + cell.text)
        else:
            joined.append(cell)
    return joined


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 4 and word[0].isalpha()]
    return len(words) > 2 and not any(word.islower() for word in words)


def block_of(text: str, kind: Literal["heading", "item"] | None = None) -> TextBlock:
    """Markup often gives no kind, so a bullet makes an item, and a short line with no full stop a heading."""
    if bullet := BULLET.match(text):
        return TextBlock(text[bullet.end() :], "item")
    is_open = text[-1:] not in '.?!":;' or text.endswith(("Inc.", "Corp."))
    is_short = len(text.split()) <= _HEADING_WORDS and not re.search(r"[$%]|percent", text)
    is_heading = is_open and (is_short or is_title_case(text))
    return TextBlock(text, kind or ("heading" if is_heading else "paragraph"))
