"""Plain text or Markdown to an article: lines are joined again into paragraphs."""

import re

from pipelines.readers.documents.article import Article, TextBlock, block_of, is_title_case
from pipelines.readers.documents.captions import without_timings
from pipelines.readers.documents.pages import read_fragment
from pipelines.readers.documents.text_tables import take_tables

_SHORTEST_WRAP = 50
_TITLE_WORDS = 30
_FRESH_START = re.compile(r"[•◦▪●·#]|[-*–]\s|[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}:\s")
_HTML_TABLE = re.compile(r"<table\b(?:(?!<table).)*?</table>", re.DOTALL)
_EMPHASIS = re.compile(r"<!--[^<>]*-->|\*\*|(?<!_)__(?!_)|<sup>.{0,8}?</sup>|\[\^\w+\]|\\(?=[$*%()&-])")
_SPACING = re.compile(r"<br ?/?>|&nbsp;|&emsp;")
_CLOSED = re.compile(r"""[.!?:]["')]*$""")


def read_text(text: str) -> Article:
    lines, grids = take_tables(_unmarked(without_timings(text)).splitlines())
    blocks = [_block(paragraph) for paragraph in _paragraphs(lines)]
    first = blocks[0].text if blocks else ""
    is_title = len(blocks) > 1 and len(first.split()) <= _TITLE_WORDS and not _CLOSED.search(first)
    return Article(first if is_title else "", blocks, grids)


def _unmarked(text: str) -> str:
    barred = _HTML_TABLE.sub(_as_bars, _EMPHASIS.sub("", text))
    return _SPACING.sub(" ", barred).replace("&amp;", "&")


def _as_bars(table: re.Match[str]) -> str:
    rows = (row for grid in read_fragment(table[0]).grids for row in grid.rows)
    return "".join(f"\n| {' | '.join(cell.text for cell in row)} |\n" for row in rows) or table[0]


def _block(paragraph: str) -> TextBlock:
    marks = re.match(r"#+ ", paragraph)
    return block_of(paragraph[marks.end() :], "heading") if marks else block_of(paragraph)


def _paragraphs(lines: list[str]) -> list[str]:
    lengths = sorted(len(line) for line in lines if line)
    width = max(lengths[len(lengths) * 9 // 10], _SHORTEST_WRAP) if lengths else 0
    paragraphs: list[list[str]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if before and line and _runs_on(before, line, width):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _runs_on(before: str, line: str, width: int) -> bool:
    if _FRESH_START.match(line) or _CLOSED.search(before) or before.startswith("#"):
        return False
    return line[0].islower() or (len(before) >= 0.7 * width and not is_title_case(before))
