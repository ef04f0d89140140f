"""What a file is, told cheaply from its bytes."""

import io
import re
import zipfile
import zlib
from pathlib import PurePath
from typing import Literal

from pipelines.readers.documents.dates import has_dateline

FileFormat = Literal["markup", "feed", "pdf", "top500", "word", "rtf", "mail", "captions"]

_HEAD_BYTES = 8192
_SAMPLE_LINES = 300
_PART_BYTES = 2**22
_TOP500_COLUMN = b">interconnect family<"
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\])?\s*>)*+", re.DOTALL)
_FEED_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|rdf)[\s>]")
_PAGE_TAG = re.compile(r"<(?:!doctype html|html|head|body|div|p|h1|h2|table|article|main|section|ul)[\s>]")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)[\s>]")
_MARKDOWN = re.compile(r"^#{1,6} \S|^\|[ :]*---", re.MULTILINE)
_MAIL_FIELDS = re.compile(r"(?:from .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")
_SEPARATOR = re.compile(r"[\t|]|;\S|,(?! |\d{3}\b|$)")
_RECORD_HEADING = re.compile(
    r"(?:^|[\t|;,])[ *\"]*(?:vendor|publisher|source)[ *\"]*(?:[\t|;,]|$)", re.IGNORECASE
)
_ALIGNED = re.compile(r"[^\s,]  +\$? *\d")
_SENTENCE_WORDS, _PARAGRAPH_WORDS = 10, 25
_MOSTLY = 0.8
_NOT_ASCII = re.compile(rb"[^\t\n\r -~]")


def sniff(content: bytes) -> FileFormat | None:
    """None for anything else, plain text included."""
    if content.startswith(b"PK"):
        return _package_format(content)
    if b"%PDF-" in content[:1024]:
        return "pdf"
    # Tags are ASCII whatever the encoding, and a feed names its own to its parser.
    head = _NOT_ASCII.sub(b"", content[:_HEAD_BYTES]).decode().lower()
    prologue = _PROLOGUE.match(head)
    start = prologue.end() if prologue else 0
    # Markdown may open with a comment, and have a table in HTML further down.
    if not head.startswith("<", start) and "<!doctype" not in head[:start]:
        return _text_format(head)
    if _FEED_ROOT.match(head, start):
        return "feed"
    is_markdown = _MARKDOWN.search(head) and not _WHOLE_PAGE.search(head)
    return "markup" if _PAGE_TAG.search(head) and not is_markdown else None


def is_written_text(content: bytes, name: str) -> bool:
    """Whether a text file is a document with tables in it, and not itself a table."""
    if PurePath(name).suffix.lower() not in _TEXT_SUFFIXES or content.startswith(b"PK"):
        return False
    lines = _NOT_ASCII.sub(b"", content[:_PART_BYTES]).decode().splitlines()[:_SAMPLE_LINES]
    separated = [line for line in lines if _SEPARATOR.search(line)]
    # A dateline is a release's, whatever a note above it says of its source.
    if any(
        has_dateline(line) and len(line.split()) >= _SENTENCE_WORDS for line in lines if line not in separated
    ):
        return True
    if any(_RECORD_HEADING.search(line) for line in separated[:3]):
        return False
    if _is_mostly_sentences(lines):
        return True
    # Notes come below a table of data; a release's sentences come above its tables.
    opening = lines[: lines.index(separated[-1])] if separated else lines
    sentences = [line for line in opening if len(line.split()) >= _SENTENCE_WORDS and line not in separated]
    is_aligned = not separated and any(_ALIGNED.search(line) for line in lines)
    return is_aligned or len(sentences) > (1 if separated else 2)


def _is_mostly_sentences(lines: list[str]) -> bool:
    """As a transcript is, even with a tab after each speaker's name."""
    cells = [cell for line in lines for cell in _SEPARATOR.split(line)]
    spoken = [cell for cell in cells if len(cell.split()) >= _PARAGRAPH_WORDS]
    return sum(map(len, spoken)) > _MOSTLY * sum(map(len, cells))


def _text_format(head: str) -> FileFormat | None:
    if head.startswith("{\\rtf"):
        return "rtf"
    if head.startswith("webvtt"):
        return "captions"
    head = "\n".join(head.splitlines())
    fields = _MAIL_FIELDS.match(head)
    names = set(re.findall(r"^[\w-]+", fields[0], re.MULTILINE)) if fields else set()
    is_mail = names & {"mime-version", "received", "message-id"} or {"from", "subject", "date"} <= names
    return "mail" if is_mail else None


def _package_format(content: bytes) -> FileFormat | None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            if "word/document.xml" in package.namelist():
                return "word"
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} & set(package.namelist())
            is_list = any(_TOP500_COLUMN in package.open(part).read(_PART_BYTES).lower() for part in parts)
            return "top500" if is_list else None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        return None
