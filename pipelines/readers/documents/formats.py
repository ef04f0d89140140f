"""What a file is, told cheaply from its bytes, and its text in whatever encoding it came."""

import codecs
import io
import re
import zipfile
import zlib
from typing import Literal

FileFormat = Literal["markup", "feed", "pdf", "top500"]

_HEAD_BYTES = 8192
_PART_BYTES = 2**22
_TOP500_COLUMN = b">interconnect family<"
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\])?\s*>)*+", re.DOTALL)
_FEED_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|rdf)[\s>]")
_PAGE_TAG = re.compile(r"<(?:!doctype html|html|head|body|div|p|h1|h2|table|article|main|section|ul)[\s>]")
_BYTE_ORDER_MARKS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_DECLARED_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)


def sniff(content: bytes) -> FileFormat | None:
    """None for anything else, plain text included."""
    if content.startswith(b"PK"):
        return "top500" if _names_interconnects(content) else None
    if b"%PDF-" in content[:1024]:
        return "pdf"
    head = content[:_HEAD_BYTES].decode(_BYTE_ORDER_MARKS.get(content[:2], "utf-8-sig"), "ignore").lower()
    if not head.lstrip().startswith("<"):
        return None
    prologue = _PROLOGUE.match(head)
    if _FEED_ROOT.match(head, prologue.end() if prologue else 0):
        return "feed"
    return "markup" if _PAGE_TAG.search(head) else None


def decode(content: bytes) -> str:
    declared = _DECLARED_CHARSET.search(content[:_HEAD_BYTES])
    named = declared[1].decode().lower() if declared else "cp1252"
    # Pages that declare Latin-1 nearly always mean its Windows superset, with the curly quotes.
    fallback = "cp1252" if named in ("iso-8859-1", "latin1") else named
    for encoding in (_BYTE_ORDER_MARKS.get(content[:2], "utf-8-sig"), fallback):
        try:
            return content.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    return content.decode("utf-8", "replace")


def is_text(content: bytes) -> bool:
    return not _CONTROL_CHARACTER.search(decode(content[:_HEAD_BYTES]))


def _names_interconnects(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as settled:
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} & set(settled.namelist())
            return any(_TOP500_COLUMN in settled.open(part).read(_PART_BYTES).lower() for part in parts)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        return False
