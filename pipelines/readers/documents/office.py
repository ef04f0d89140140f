"""Word documents, RTF and WebVTT captions to an article."""

import io
import re
from html import escape, unescape
from itertools import groupby
from typing import Any

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.pages import read_fragment
from pipelines.readers.documents.plain import read_text
from pipelines.readers.encoding import decode
from warehouse.errors import InputError

_RAISED_IN_RTF = re.compile(r"\\super ?\(?\w\w?\)?(?= ?(?:\}|\\nosupersub))")


def read_word(content: bytes) -> Article:
    import docx

    try:
        parts = docx.Document(io.BytesIO(content)).iter_inner_content()
        markup = "".join(_table(part) if hasattr(part, "rows") else _paragraph(part) for part in parts)
    except Exception as error:
        # On a damaged file the zip and XML libraries raise errors of a dozen unrelated types.
        raise InputError(f"it is a Word document that cannot be opened: {error}") from error
    article = read_fragment(markup)
    if article.blocks[1:] and article.blocks[0].kind == "heading":
        article.title = article.blocks[0].text
    return article


def _paragraph(paragraph: Any) -> str:
    # Not `paragraph.text`, which would join a raised footnote mark to the number before it.
    runs = paragraph._p.xpath(".//w:r[not(w:rPr/w:vertAlign[@w:val='superscript'])]")
    is_item = paragraph._p.xpath("w:pPr/w:numPr | w:pPr/w:pStyle[starts-with(@w:val, 'List')]")
    tag = "li" if is_item else "p"
    return f"<{tag}>{escape(''.join(run.text for run in runs))}</{tag}>".replace("\n", "<br>")


def _table(table: Any) -> str:
    return f"<table>{''.join(f'<tr>{_cells(row)}</tr>' for row in table.rows)}</table>"


def _cells(row: Any) -> str:
    """A merged cell comes once for each column that it covers."""
    merged = (list(same) for _, same in groupby(row.cells, key=lambda cell: cell._tc))
    return "<td></td>" * int(row.grid_cols_before) + "".join(
        f"<td colspan='{len(same)}'>{''.join(map(_paragraph, same[0].paragraphs))}</td>" for same in merged
    )


def read_rtf(content: bytes) -> Article:
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(_RAISED_IN_RTF.sub("", decode(content)[0]), errors="replace")
    except (ValueError, LookupError) as error:
        raise InputError(f"it is an RTF file that cannot be read: {error}") from error
    # Each cell ends in a bar, and each line is a whole paragraph.
    return read_text("\n\n".join(f"|{line}" if line.endswith("|") else line for line in text.splitlines()))


def read_captions(content: bytes) -> Article:
    """A caption ends wherever its seconds do, so each speaker's are joined again."""
    import webvtt

    try:
        captions = webvtt.from_string(decode(content)[0].lstrip("\ufeff")).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"it is a WebVTT file that cannot be read: {error}") from error
    turns: list[list[str]] = [[]]
    speaker = None
    for caption in captions:
        if caption.voice and caption.voice != speaker:
            speaker = caption.voice
            turns.append([f"{speaker}:"])
        # Rolling captions show each line twice.
        turns[-1] += [line for line in caption.text.splitlines() if line.strip() and [line] != turns[-1][-1:]]
    return read_text("\n\n".join(unescape(" ".join(turn)) for turn in turns))
