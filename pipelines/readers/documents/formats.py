"""What a file is, told cheaply from its bytes."""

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
_NOT_ASCII = re.compile(rb"[^\t\n\r -~]")


def sniff(content: bytes) -> FileFormat | None:
    """None for anything else, plain text included."""
    if content.startswith(b"PK"):
        return "top500" if _names_interconnects(content) else None
    if b"%PDF-" in content[:1024]:
        return "pdf"
    # Tags are ASCII whatever the encoding, and a feed names its own to its parser.
    head = _NOT_ASCII.sub(b"", content[:_HEAD_BYTES]).decode().lower()
    if not head.lstrip().startswith("<"):
        return None
    prologue = _PROLOGUE.match(head)
    if _FEED_ROOT.match(head, prologue.end() if prologue else 0):
        return "feed"
    return "markup" if _PAGE_TAG.search(head) else None


def _names_interconnects(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} & set(package.namelist())
            return any(_TOP500_COLUMN in package.open(part).read(_PART_BYTES).lower() for part in parts)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        return False
