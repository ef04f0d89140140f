"""A filing's markup as it is really served. Readers use this too, so it never imports Scrapy."""

import re
from contextlib import suppress

from lxml import etree

_DOCUMENT_START = re.compile(rb"<(?:\?xml|html|(?:\w+:)?xbrl\s+xmlns)")
# EDGAR accepts none of these in a filing. Its delivery network adds them, as HTML that is not XML.
_INJECTED = re.compile(
    rb"<(script|noscript)\b(?:[^<>]*/>|.{0,100000}?</\1\s*>)|<link\s[^<>]*>|</link>",
    re.IGNORECASE | re.DOTALL,
)
_CONTEXT = re.compile(rb"<(?:\w+:)?context\s")
_NUMERIC_FACT = re.compile(rb"<\w+:nonFraction\s[^>]*?\bname=[\"']([\w-]+):", re.IGNORECASE)
_LINK_TO_A_PART = re.compile(rb"_d\d{1,2}\.htm")


def parse(content: bytes) -> etree._Element:
    """Raises ValueError unless it is XML, apart from what was injected."""
    # A filing saved from EDGAR's full text has an SGML wrapper, and a browser may add a comment first.
    start = _DOCUMENT_START.search(content, 0, 5000)
    end = content.rfind(b"</XBRL>", -500)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, collect_ids=False)
    markup = content[start.start() if start else 0 : end if end > 0 else None]
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(markup, parser)
    try:
        return etree.fromstring(_INJECTED.sub(b"", markup), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(str(error)) from error


def is_well_formed(content: bytes) -> bool:
    try:
        parse(content)
    except ValueError:
        return False
    return True


def fact_prefixes(content: bytes) -> list[bytes]:
    """The taxonomy of each numeric fact."""
    return _NUMERIC_FACT.findall(content)


def lacks_contexts(content: bytes) -> bool:
    """Of a filing in several documents, only one says whose the facts are, and of which periods."""
    return not _CONTEXT.search(content) and bool(_NUMERIC_FACT.search(content))


def links_to_a_part(content: bytes) -> bool:
    return bool(_LINK_TO_A_PART.search(content))
