"""Plain text or Markdown to an article: lines are joined again into paragraphs."""

import re

from pipelines.readers.documents.article import Article, TextBlock, block_of
from pipelines.readers.documents.captions import without_timings
from pipelines.readers.documents.pages import read_fragment
from pipelines.readers.documents.text_tables import take_tables
from pipelines.readers.documents.wrapping import is_closed, paragraphs

_TITLE_WORDS = 30
_HTML_TABLE = re.compile(r"<table\b(?:(?!<table).)*?</table>", re.DOTALL)
_EMPHASIS = re.compile(r"<!--[^<>]*-->|\*\*|(?<!_)__(?!_)|<sup>.{0,8}?</sup>|\[\^\w+\]|\\(?=[$*%()&-])")
_SPACING = re.compile(r"<br ?/?>|&nbsp;|&emsp;|[\u00a0\u202f]")
_TAG = re.compile(r"</?(?:div|p|span|center|font|img|a|b|i|u|em|strong|page)(?: [^<>\n]*)?/?>", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?:https?:|mailto:|[/#])[^()\s]*\)")
_GLUED_PAGE = re.compile(r"(?<=[\d)] %)(?=[A-Z][a-z]{2})")
"""Where a page that ends in a table's row was run onto the next."""
_QUOTED = re.compile(r"^> (?:> )*|^>$", re.MULTILINE)


def read_text(text: str) -> Article:
    lines, grids = take_tables(without_timings(_unmarked(text)).splitlines())
    blocks = [_block(paragraph) for paragraph in paragraphs(lines)]
    first = blocks[0].text if blocks else ""
    is_title = len(blocks) > 1 and len(first.split()) <= _TITLE_WORDS and not is_closed(first)
    return Article(first if is_title else "", blocks, grids)


def _unmarked(text: str) -> str:
    barred = _HTML_TABLE.sub(_as_bars, _EMPHASIS.sub("", text))
    bare = _QUOTED.sub("", _LINK.sub(r"\1", _TAG.sub("", barred)))
    return _SPACING.sub(" ", _GLUED_PAGE.sub("\n", bare)).replace("&amp;", "&")


def _as_bars(table: re.Match[str]) -> str:
    rows = (row for grid in read_fragment(table[0]).grids for row in grid.rows)
    return "".join(f"\n| {' | '.join(cell.text for cell in row)} |\n" for row in rows) or table[0]


def _block(paragraph: str) -> TextBlock:
    marks = re.match(r"#+ ", paragraph)
    return block_of(paragraph[marks.end() :], "heading") if marks else block_of(paragraph)
