"""Plain text, or the text layer of a PDF, to an article: lines are joined again into paragraphs."""

import re

from pipelines.readers.documents.article import Article, TextBlock, block_of, is_title_case, tidy
from pipelines.readers.documents.captions import without_timings
from pipelines.readers.documents.text_tables import take_tables
from warehouse.errors import InputError

_MOST_PAGES = 600
_SHORTEST_WRAP = 50
_TITLE_WORDS = 30
_FRESH_START = re.compile(r"[•◦▪●·#]|[-*–]\s|[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}:\s")
_CLOSED = re.compile(r"""[.!?:]["')]*$""")


def read_text(text: str) -> Article:
    lines, grids = take_tables([tidy(line.replace("**", "")) for line in without_timings(text).splitlines()])
    blocks = [_block(paragraph) for paragraph in _paragraphs(lines)]
    first = blocks[0].text if blocks else ""
    is_title = len(blocks) > 1 and len(first.split()) <= _TITLE_WORDS and not _CLOSED.search(first)
    return Article(first if is_title else "", blocks, grids)


def read_pdf(content: bytes) -> Article:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) > _MOST_PAGES:
                raise InputError(f"it has {len(document)} pages, and at most {_MOST_PAGES} are read")
            title = tidy(document.get_metadata_dict().get("Title", ""))
            text = "\n".join(page.get_textpage().get_text_range() for page in document)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise InputError(f"it is a PDF that cannot be opened: {error}") from error
    if not text.strip():
        raise InputError(
            "it is a PDF with no text layer, as a scan is. Run it through OCR, or paste its text instead"
        )
    article = read_text(text)
    article.title = title if len(title.split()) > 3 else article.title
    return article


def _block(paragraph: str) -> TextBlock:
    return block_of(paragraph.lstrip("# "), "heading") if paragraph.startswith("# ") else block_of(paragraph)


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
    if _FRESH_START.match(line) or _CLOSED.search(before):
        return False
    return line[0].islower() or (len(before) >= 0.7 * width and not is_title_case(before))
