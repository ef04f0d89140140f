"""The text layer of a PDF to an article."""

import re
from typing import Any

from pipelines.readers.documents.article import Article, tidy
from pipelines.readers.documents.plain import read_text
from warehouse.errors import InputError

_MOST_PAGES = 600
_LAST_DIGIT = re.compile(r"(?<=[\w%)])\s{0,2}\d(?![\d,.]?\d)")
_RAISED_BY = 0.25
"""Of the height of the character before."""


def read_pdf(content: bytes) -> Article:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) > _MOST_PAGES:
                raise InputError(f"it has {len(document)} pages, and at most {_MOST_PAGES} are read")
            title = tidy(document.get_metadata_dict().get("Title", ""))
            text = "\n".join(map(_page_text, document))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise InputError(f"it is a PDF that cannot be opened: {error}") from error
    if not text.strip():
        raise InputError(
            "it is a PDF with no text layer, as a scan is. Run it through OCR, or paste its text instead"
        )
    article = read_text(text)
    article.title = title if len(title.split()) > 3 else article.title
    return article


def _page_text(page: Any) -> str:
    layer = page.get_textpage()
    text: str = layer.get_text_range()
    if len(text) != layer.count_chars():
        # Its places do not match those of the characters.
        return text
    # What replaces a mark is as long as it, and is dropped when the text is tidied.
    text = _LAST_DIGIT.sub(lambda digit: "\0" * len(digit[0]) if _is_raised(layer, digit) else digit[0], text)
    is_slide = page.get_width() > page.get_height() and not page.get_rotation()
    return _top_to_bottom(text, layer) if is_slide else text


def _is_raised(layer: Any, digit: re.Match[str]) -> bool:
    """A footnote's mark, which would otherwise become a number's last digit."""
    _, bottom, _, top = layer.get_charbox(digit.start() - 1, loose=True)
    _, foot, _, head = layer.get_charbox(digit.end() - 1, loose=True)
    return bool(bottom + _RAISED_BY * (top - bottom) < foot < top and head - foot < top - bottom)


def _top_to_bottom(text: str, layer: Any) -> str:
    """A slide's text is stored in the order in which its boxes were drawn, often a column at a time."""
    pieces = [
        (layer.get_charbox(run.start(), loose=True), run[0]) for run in re.finditer(r"\S[^\r\n]*", text)
    ]
    lines: list[list[tuple[float, str]]] = []
    floor = float("inf")
    for (left, bottom, _, top), piece in sorted(pieces, key=lambda piece: -piece[0][1]):
        if (bottom + top) / 2 < floor:
            lines.append([])
            floor = bottom
        lines[-1].append((left, piece))
    return "\n".join(_across([piece for _, piece in sorted(line)]) for line in lines)


def _across(pieces: list[str]) -> str:
    """Cells side by side are one row; boxes of words side by side are not one sentence."""
    is_row = all(len(re.findall(r"[a-z]{3,}", piece)) < 4 for piece in pieces[1:])
    return (" " if is_row else "\n\n").join(pieces)
