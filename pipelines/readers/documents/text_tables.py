"""Find tables in plain lines: in Markdown, aligned with spaces, or as a PDF or a paste leaves them."""

import re
from typing import Literal, NamedTuple

from pipelines.readers.documents.article import BULLET, CAPTION_LINES, Cell, TableGrid, joined_cells, tidy
from pipelines.readers.documents.figure_cells import closing_cells, is_figure, only_cells
from pipelines.readers.documents.heading_terms import heading_terms, names_period, terms_in
from pipelines.readers.documents.wrapping import is_dangling
from pipelines.readers.words import FOOTNOTE_MARK

_RULE = re.compile(r"[\s|:+=_-]{4,}")
_LEADER = re.compile(r"(?: ?\.){4,}")
_FRAGMENT = re.compile(r"[$%)]+")
_CONTINUED = re.compile(r"(?:\b(?:and|of|for|from|to|in|a|the|total)|[,%&])$")
_LABEL_WORDS = 16
_PROSE_WORDS = 13
_FIRST_ROW_WORDS = 9
_LONGEST_ROW = 400
_MOST_LINES_BETWEEN = 40


class _Line(NamedTuple):
    kind: Literal["figures", "figure", "heading", "short", "prose"]
    """`figure` is a row with only one, which may as well be a sentence that ends in a number."""
    text: str
    cells: list[Cell]
    numbers: tuple[int, ...]
    """The lines of the text that it was made from."""
    width: int = 0
    """How many cells its bars or tabs mark out, empty ones included."""


def take_tables(lines: list[str]) -> tuple[list[str], list[TableGrid]]:
    """The lines, tidied and with the tables' rows blanked; and the tables."""
    prose = [tidy(line) for line in lines]
    grids: list[TableGrid] = []
    waiting: list[_Line] = []
    caption: list[str] = []
    is_open, width = False, 0
    for line in _rejoined([_line(raw, prose[at], at) for at, raw in enumerate(lines) if prose[at]]):
        if line.kind == "heading":
            width = line.width
        elif line.width != width and line.kind == "figures":
            # Its empty cells were left out, or those of its headings were, so its places mean nothing.
            line = line._replace(cells=_unplaced(*(cell.text for cell in line.cells)))
        is_headed = any(other.kind == "heading" for other in waiting[-6:]) or (is_open and len(waiting) < 3)
        # A wrapped sentence may end one line on a period, and the next on a figure.
        is_wordy = line.text[:1].islower() or len(line.text.split()) > _FIRST_ROW_WORDS
        if line.kind == "figures" or (line.kind == "figure" and is_headed and (is_open or not is_wordy)):
            if not is_open:
                grids.append(TableGrid([], tuple(caption[-CAPTION_LINES:])))
            grids[-1].rows.extend(other.cells for other in (*waiting, line) if other.cells)
            for other in (
                *(other for other in waiting if other.kind == "heading" and not _is_title(other)),
                line,
            ):
                for number in other.numbers:
                    prose[number] = ""
            waiting, caption, is_open = [], [], True
        elif line.kind == "prose" or len(waiting) > _MOST_LINES_BETWEEN:
            caption += [other.text for other in (*waiting, line)]
            waiting, is_open = [], False
        else:
            waiting.append(line._replace(cells=_unplaced(line.text)) if line.kind == "figure" else line)
    return ["" if _RULE.fullmatch(line) else line for line in prose], grids


def _is_title(line: _Line) -> bool:
    """A heading such as "Fourth Quarter Outlook" also governs the sentences below its table."""
    return len(line.cells) == 1 and any(term.kind == "guidance" for term in heading_terms(line.text))


def _unplaced(label: str, *cells: str) -> list[Cell]:
    return [Cell(0, 0, text) for text in (label, *cells)]


def _line(raw: str, text: str, number: int) -> _Line:
    if _RULE.fullmatch(text):
        return _Line("short", "", [], ())
    if "|" in text or "\t" in raw.strip():
        parts = raw.split("\t") if "|" not in text else text.removeprefix("|").split("|")
        cells = joined_cells([Cell(at, at + 1, tidy(part)) for at, part in enumerate(parts)])
        if any(is_figure(cell.text) for cell in cells[1:]):
            return _Line("figures", text, cells, (number,), len(parts))
        if "|" in text and all(len(cell.text.split()) <= _LABEL_WORDS for cell in cells):
            return _Line("heading" if cells[1:] else "short", text, cells, (number,), len(parts))
    return _spaced_line(_LEADER.sub("", text).lstrip("# "), number)


def _spaced_line(text: str, number: int) -> _Line:
    if len(text) > _LONGEST_ROW:
        return _Line("prose", text, [], (number,))
    label, cells = closing_cells(text)
    # A dash may open a row of empty cells. "Revenue is expected to be $5 billion" is no row.
    if (label and BULLET.match(text)) or (len(cells) == 1 and is_dangling(label)):
        return _Line("prose", text, [], (number,))
    words = len(label.split())
    is_sentence = words > _PROSE_WORDS or (words > 4 and text.endswith((".", '"')))
    if names_period(terms := heading_terms(text)) and (len(terms) > 3 or not is_sentence):
        return _Line("heading", text, _unplaced(text), (number,))
    figures = any(is_figure(cell) and not re.fullmatch(FOOTNOTE_MARK, cell) for cell in cells)
    if figures and words <= _LABEL_WORDS and (len(cells) > 1 or not is_sentence):
        return _Line("figures" if cells[1:] else "figure", text, _unplaced(label, *cells), (number,))
    is_note = text.startswith("(") and text.endswith(")")
    return _Line("prose" if is_sentence and not is_note else "short", text, _unplaced(text), (number,))


def _rejoined(lines: list[_Line]) -> list[_Line]:
    """A row again, where its label was wrapped or each of its cells was put on a line."""
    joined: list[_Line] = []
    is_gathering = False
    for line in lines:
        before = joined[-1] if joined else None
        cells = only_cells(line.text) if line.kind != "heading" else []
        is_cell = bool(_FRAGMENT.fullmatch(line.text) or cells)
        is_label = bool(before and before.kind == "short" and before.text)
        is_gathering = is_cell and ((is_label and len(cells) < 2) or is_gathering)
        is_wrapped = (
            before
            and is_label
            and line.kind == "figures"
            and not before.text.endswith(":")
            and any(term.kind == "word" for term in terms_in(before.text))
            and (line.text[0].islower() or is_cell or _CONTINUED.search(before.text))
        )
        is_in_brackets = (
            before and is_label and before.text.count("(") > before.text.count(")") and ")" in line.text
        )
        if before and (is_gathering or is_wrapped or is_in_brackets):
            whole = _spaced_line(f"{before.text} {line.text}", 0)
            joined[-1] = whole._replace(numbers=before.numbers + line.numbers)
        else:
            joined.append(line)
    return joined
