"""Which saved documents are one filing. Contexts have names such as `c-1`, so they cannot tell."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

K = TypeVar("K")
_NAMESPACE = re.compile(rb"""xmlns:[\w.-]+\s*=\s*["'](https?://([^/"']+)[^"']*)""")
_STANDARD_HOSTS = (b"w3.org", b"xbrl.org", b"fasb.org", b"sec.gov", b"ifrs.org")
# `acme-20250331_d2 (1).htm` is a part of `acme-20250331.htm`, saved twice.
_NOT_THE_STEM = re.compile(r"^.*[/\\]|(?:_d\d+)?(?: ?\(\d+\))?\.\w+$")
_HEAD_BYTES = 20_000


class Marks(NamedTuple):
    """What the documents of one filing share."""

    namespaces: frozenset[bytes]
    """The filer's own, which carry the filing's date."""
    stem: str


def marks_of(content: bytes, name: str) -> Marks:
    found = _NAMESPACE.findall(content[:_HEAD_BYTES])
    own = frozenset(uri for uri, host in found if not host.endswith(_STANDARD_HOSTS))
    return Marks(own, _NOT_THE_STEM.sub("", name.casefold()))


def main_document(part: Marks, candidates: Mapping[K, Marks]) -> K | None:
    """The last one of the same name and namespaces, or else the only one with those namespaces."""
    alike = [key for key, marks in candidates.items() if marks == part]
    if not alike and part.namespaces:
        alike = [key for key, marks in candidates.items() if marks.namespaces == part.namespaces]
        return alike[0] if len(alike) == 1 else None
    return alike[-1] if alike else None
