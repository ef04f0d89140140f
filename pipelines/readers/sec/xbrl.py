"""Inline XBRL and XBRL instances to numeric facts with their dimensions."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal

from lxml import etree

from pipelines.readers.errors import UnreadableError
from pipelines.readers.sec.facts import Dimensions, Fact, Filing
from pipelines.readers.sec.xbrl_numbers import number_reader
from spiders import inline

_XBRLI = "{http://www.xbrl.org/2003/instance}"
_XBRLDI = "{http://xbrl.org/2006/xbrldi}"
_INLINE_NAMESPACES = ("http://www.xbrl.org/2013/inlineXBRL", "http://www.xbrl.org/2008/inlineXBRL")
_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_CONTEXT, _UNIT = f"{_XBRLI}context", f"{_XBRLI}unit"
_START, _END, _INSTANT = f"{_XBRLI}startDate", f"{_XBRLI}endDate", f"{_XBRLI}instant"
_EXPLICIT, _TYPED, _IDENTIFIER = f"{_XBRLDI}explicitMember", f"{_XBRLDI}typedMember", f"{_XBRLI}identifier"
# A filer may bind any prefix, so the standard taxonomies are known by their namespaces.
_STANDARD = re.compile(
    r"https?://(?:fasb\.org|xbrl\.sec\.gov|xbrl\.ifrs\.org/taxonomy/[\d-]+)/([a-z-]+)(?:/[\dq-]+)?"
)
_COVER = (
    "dei:DocumentType",
    "dei:EntityCentralIndexKey",
    "dei:EntityRegistrantName",
    "dei:DocumentFiscalYearFocus",
)
_EXACT_DECIMALS = 9
_LARGEST_SCALE = 18

Element = etree._Element
_Context = tuple[date | None, date, Dimensions]


def is_xbrl(content: bytes) -> bool:
    head = content[:100_000]
    return content.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<" and (
        b"http://www.xbrl.org/2003/instance" in head
        or (b"/inlineXBRL" in head and inline.lacks_contexts(content))
    )


def read_xbrl(content: bytes, *parts: bytes) -> Filing:
    """`parts` are the further documents of an inline filing.

    Of duplicates, the most precise is kept. Facts that are nil are left out: nil is not zero.
    """
    root = parse_filing(content)
    document = _Document(root)
    if root.tag == f"{_XBRLI}xbrl":
        document.read_instance()
    else:
        for each in (root, *map(parse_filing, parts)):
            document.read_inline(each)
    return document.filing()


def parse_filing(content: bytes) -> Element:
    try:
        return inline.parse(content)
    except ValueError as error:
        raise UnreadableError(
            f"it is not well-formed XML, and may be cut off or re-saved by a browser: {error}"
        ) from error


def _standard_prefixes(root: Element) -> dict[str | None, str]:
    return {prefix: match[1] for prefix, uri in root.nsmap.items() if (match := _STANDARD.fullmatch(uri))}


def _text(element: Element) -> str:
    return (element.text or "") if not len(element) else "".join(map(str, element.itertext()))


def _day(text: str) -> date:
    return date.fromisoformat(text.strip()[:10])


class _Document:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._prefixes = _standard_prefixes(root)
        self._contexts: dict[str | None, _Context] = {}
        self._units: dict[str | None, str] = {}
        self._cover: dict[str, str] = {}
        self._facts: dict[tuple[object, ...], list[Fact]] = {}
        self._problems: list[str] = []
        self._entity = ""

    def _name(self, qualified: str) -> str:
        prefix, _, local = qualified.strip().partition(":")
        return f"{self._prefixes.get(prefix, prefix)}:{local}"

    def read_inline(self, root: Element) -> None:
        self._prefixes = _standard_prefixes(root)
        namespace = next(
            (uri for uri in root.nsmap.values() if uri in _INLINE_NAMESPACES), _INLINE_NAMESPACES[0]
        )
        numeric, textual = f"{{{namespace}}}nonFraction", f"{{{namespace}}}nonNumeric"
        numbers = []
        for element in root.iter(numeric, textual, _CONTEXT, _UNIT):
            tag = element.tag
            if tag == numeric:
                numbers.append(element)
            elif tag == textual:
                self._note_cover(self._name(element.get("name", "")), element)
            else:
                self._read_resource(element)
        for element in numbers:
            self._add(self._name(element.get("name", "")), element, _inline_value)

    def read_instance(self) -> None:
        for element in self._root.iterchildren(_CONTEXT, _UNIT):
            self._read_resource(element)
        for element in self._root.iterchildren("*"):
            concept = self._name(f"{element.prefix}:{element.tag.rpartition('}')[2]}")
            if element.get("unitRef"):
                self._add(concept, element, _instance_value)
            else:
                self._note_cover(concept, element)

    def filing(self) -> Filing:
        cik = self._cover.get("dei:EntityCentralIndexKey") or self._entity
        if not (cik.isascii() and cik.isdecimal() and len(cik) <= 10):
            raise UnreadableError("it names no SEC filer: there is no XBRL context with a CIK")
        year = self._cover.get("dei:DocumentFiscalYearFocus", "")
        return Filing(
            int(cik),
            self._cover.get("dei:EntityRegistrantName", ""),
            self._cover.get("dei:DocumentType", "").upper(),
            [fact for copies in self._facts.values() for fact in copies],
            int(year) if re.fullmatch(r"[0-9]{4}", year) else None,
            problems=self._problems,
        )

    def _note_cover(self, concept: str, element: Element) -> None:
        if concept in _COVER:
            self._cover.setdefault(concept, " ".join(_text(element).split()))

    def _read_resource(self, element: Element) -> None:
        if element.tag == _UNIT:
            measures = (
                _text(measure).strip().rpartition(":")[2] for measure in element.iter(f"{_XBRLI}measure")
            )
            self._units[element.get("id")] = "/".join(measures)
            return
        try:
            self._read_context(element)
        except ValueError as error:
            self._problems.append(f"context {element.get('id')}: {error}")

    def _read_context(self, context: Element) -> None:
        start = end = None
        dimensions = []
        for part in self._parts(context):
            tag = part.tag
            if tag == _EXPLICIT:
                dimensions.append((self._name(part.get("dimension", "")), self._name(part.text or "")))
            elif tag == _START:
                start = _day(part.text or "")
            elif tag == _TYPED:
                dimensions.append((self._name(part.get("dimension", "")), _text(part).strip()))
            elif tag == _IDENTIFIER:
                self._entity = (part.text or "").strip()
            else:
                end = _day(part.text or "")
        if end:
            self._contexts[context.get("id")] = start, end, tuple(sorted(dimensions))

    def _parts(self, context: Element) -> Iterator[Element]:
        if self._entity:
            return context.iter(_START, _END, _INSTANT, _EXPLICIT, _TYPED)
        return context.iter(_START, _END, _INSTANT, _EXPLICIT, _TYPED, _IDENTIFIER)

    def _add(self, concept: str, element: Element, read_value: Callable[[Element], Decimal]) -> None:
        get = element.get
        accuracy = get("decimals")
        if accuracy is None and get(_NIL) in ("true", "1"):
            return
        try:
            context, unit = self._contexts[get("contextRef")], self._units[get("unitRef")]
            decimals = _EXACT_DECIMALS if accuracy == "INF" else None if accuracy is None else int(accuracy)
            if decimals is not None and abs(decimals) > _LARGEST_SCALE:
                raise ValueError(f"the accuracy {decimals} is absurd")
            fact = Fact(concept, *context, unit, read_value(element), decimals)
        except KeyError as error:
            self._problems.append(f"{concept}: its context or unit {error} is not in this file")
        except (ValueError, ArithmeticError) as error:
            if get(_NIL) not in ("true", "1"):
                self._problems.append(f"{concept}: {error}")
        else:
            self._keep(fact)

    def _keep(self, fact: Fact) -> None:
        copies = self._facts.setdefault(fact[:5], [fact])
        if fact in copies:
            return
        best, new = (-99 if item.decimals is None else item.decimals for item in (copies[0], fact))
        if new > best:
            copies[:] = [fact]
        elif new == best:
            # Equally precise and different: neither may be picked here.
            copies.append(fact)


def _inline_value(element: Element) -> Decimal:
    value = number_reader(element.get("format"))(_text(element))
    if scale := int(element.get("scale") or 0):
        if abs(scale) > _LARGEST_SCALE:
            raise ValueError(f"the scale {scale} is absurd")
        value = value.scaleb(scale)
    return -value if element.get("sign") == "-" else value


def _instance_value(element: Element) -> Decimal:
    text = (element.text or "").strip()
    value = number_reader(None)(text.removeprefix("-").removeprefix("+"))
    return -value if text.startswith("-") else value
