"""The text of an inline XBRL fact to a number, by the format that the fact names."""

import re
from collections.abc import Callable
from decimal import Decimal

from pipelines.readers.words import NUMBER_WORDS
from warehouse.records.fields import SCALES

_PLAIN = re.compile(r"\d+(?:\.\d*)?|\.\d+", re.ASCII)
_GROUPING = " \t\r\n\u00a0\u202f'’`´′"
_DOT_DECIMAL = str.maketrans("", "", _GROUPING + ",")
_COMMA_DECIMAL = str.maketrans(",", ".", _GROUPING + ".")
_WORDS = NUMBER_WORDS | dict.fromkeys(("zero", "no", "none", "nil", "and"), 0)


def _plain(text: str) -> Decimal:
    if not _PLAIN.fullmatch(text := text.strip()):
        raise ValueError(f"{text[:40]!r} is not a number")
    return Decimal(text)


def _in_words(text: str) -> Decimal:
    total = group = 0
    for word in re.split(r"[\s,‐-―-]+", text.strip().lower()):
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            raise ValueError(f"{text[:40]!r} is not a number in words")
    return Decimal(total + group)


def _with_unit_words(text: str) -> Decimal:
    """`5 dollars 20 cents`."""
    match = re.fullmatch(r"\s*(\d[\d.,\s]*?)[^\d.,\s]\D*(\d{1,2})\D*", text)
    if not match:
        raise ValueError(f"{text[:40]!r} is not a number of units and hundredths")
    return Decimal(re.sub(r"\D", "", match[1])) + Decimal(match[2]) / 100


# Registries differ in their hyphens and share a prefix, so a format is known by its letters alone.
_FAMILIES: dict[tuple[str, ...], Callable[[str], Decimal]] = {
    ("",): _plain,
    ("numdotdecimal", "numdotdecimalapos", "numdotdecimalin", "numcommadot", "numspacedot"): (
        lambda text: _plain(text.translate(_DOT_DECIMAL))
    ),
    ("numcommadecimal", "numcommadecimalapos", "numdotcomma", "numspacecomma", "numcomma"): (
        lambda text: _plain(text.translate(_COMMA_DECIMAL))
    ),
    ("zerodash", "fixedzero", "numdash"): lambda _: Decimal(0),
    ("numwordsen",): _in_words,
    ("numunitdecimal",): _with_unit_words,
}
_FORMATS = {name: read for names, read in _FAMILIES.items() for name in names}


def number_reader(format_name: str | None) -> Callable[[str], Decimal]:
    """Raises ValueError for a format that is unknown: it is reported, never guessed."""
    reader = _FORMATS.get((format_name or "").rpartition(":")[2].replace("-", ""))
    if reader is None:
        raise ValueError(f"the number format {format_name} is unknown")
    return reader
