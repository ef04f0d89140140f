"""Recognise a saved page, feed, text, PDF or TOP500 workbook."""

import re
from typing import TYPE_CHECKING

from pipelines.ingest.again import Earlier
from pipelines.ingest.saved import SavedDocument
from pipelines.readers.documents.formats import sniff
from pipelines.readers.documents.origin import Origin
from pipelines.readers.encoding import decode
from pipelines.readers.tables.findings import counted
from pipelines.readers.tables.periods import calendar_span, fiscal_span, parse_period
from pipelines.readers.top500 import read_top500
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.grouping import grouped
from warehouse.records.proposals import document_id
from warehouse.settle.describe import as_row
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.settle.vendors.sizes import KnownSizes
from warehouse.stores.inputs import Inputs

if TYPE_CHECKING:
    from pipelines.readers.prose.proposing import ProseReading

_DATA = re.compile(r"""(?:\s|<!--(?s:.*?)-->)*+(?:\{\s*"|\[\s*[\[{"]|<[?!\w])""")
_TAG_IN_TEXT = re.compile(
    r"(?:\s|<!--(?s:.*?)-->)*+<(?:div|p|img|center|a|span|b|br|table|page|document)\b", re.I
)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROL = 0.02


def recognise(content: bytes, origin: Origin, inputs: Inputs) -> SavedDocument | None:
    """None for what is not prose: binary data, JSON, or XML that is no feed."""
    file_format = sniff(content)
    if file_format == "top500":
        return _top500(content, origin.name)
    if file_format is None and not _is_prose(decode(content)[0]):
        return None
    from pipelines.readers.prose.reading import read_document

    calendars = vendor_calendars(inputs)
    known = KnownSizes(inputs, calendars)

    def read(origin: Origin) -> "ProseReading":
        return read_document(content, origin, inputs.catalog, calendars, known, inputs.today)

    earlier = Earlier(inputs, content, origin._replace(is_feed=file_format == "feed"))
    origin = earlier.origin
    reading = read(origin)
    if origin.period:
        _check_period(origin.period, reading.speakers, inputs)
    if (name := earlier.own_name(dict.fromkeys(reading.speakers))) != origin.name:
        origin = origin._replace(name=name)
        reading = read(origin)
    proposals = {proposal.proposal_id: proposal for proposal in reading.proposals}
    left = reading.proposals, reading.unread, reading.key_lines, reading.warnings
    places = (row.place for rows in left for row in rows)
    return SavedDocument(
        content,
        "feed" if origin.is_feed else "article",
        origin.name,
        _summary(reading, len(proposals), inputs, is_text=file_format is None)
        + _other_date(origin, reading)
        + _left_in_force(earlier.left_in_force(proposals)),
        [
            {**as_row(item.record), "sentence": item.sentence, "proposal_id": item.proposal_id}
            for item in proposals.values()
        ],
        origin.vendor,
        origin.url,
        earlier.meta(),
        document_id=next(map(document_id, places), None),
    )


def _other_date(origin: Origin, reading: "ProseReading") -> str:
    used = next((item.published_on for item in reading.proposals), None)
    is_other = origin.published_on and used and used != origin.published_on
    return f" The text gives its own date, {used}, which is used." if is_other else ""


def _left_in_force(rows: list[str]) -> str:
    if not rows:
        return ""
    return (
        " What was accepted from its earlier reading is still in force. "
        f"To take that back: fabricscope ledger undo {' '.join(rows)}"
    )


def _is_prose(text: str) -> bool:
    # Text that was taken from a PDF has a stray control character where it had a bullet or a ligature.
    head = text[:8192]
    is_binary = "\0\0" in head or len(_CONTROL_CHARACTER.findall(head)) > _MOST_CONTROL * len(head)
    return bool(text.strip()) and not (is_binary or (_DATA.match(text) and not _TAG_IN_TEXT.match(text)))


def _check_period(label: str, speakers: list[str], inputs: Inputs) -> None:
    """Whether the label says enough depends on whose words these are, which only the text may tell."""
    period, calendars = parse_period(label), vendor_calendars(inputs)
    try:
        for slug in speakers:
            if slug in calendars:
                fiscal_span(period, calendars[slug], inputs.catalog.label(slug))
            elif slug not in inputs.catalog.vendors:
                calendar_span(period)
    except ValueError as error:
        raise InputError(f'--period "{label}": {error}') from error


def _top500(content: bytes, name: str) -> SavedDocument:
    counts = read_top500(content, name)
    systems = {count.family: count.systems for count in counts}
    summary = (
        f"the TOP500 list of {counts[0].edition}, with {systems.get('infiniband', 0)} InfiniBand and "
        f"{systems.get('ethernet', 0)} Ethernet systems. Counts need no review."
    )
    return SavedDocument(content, "top500", name, summary, [as_row(count) for count in counts])


def _summary(reading: "ProseReading", proposals: int, inputs: Inputs, *, is_text: bool) -> str:
    speakers = listed([inputs.catalog.label(slug) for slug in dict.fromkeys(reading.speakers)])
    parts = [f"read as the words of {speakers}"] if speakers else []
    if proposals:
        parts.append(f"{counted(proposals, 'proposal')} for review (`fabricscope review list`)")
    else:
        parts.append("no figure or milestone was found")
    if reading.unread:
        parts.append(
            f"{counted(len(reading.unread), 'sentence')} could not be read (`fabricscope review unread`)"
        )
    if not proposals and is_text and (reading.unread or not speakers):
        parts.append("for a transcript, give --vendor and --period")
    warnings = [f"Warning: {row.warning}." for row in reading.warnings]
    return " ".join(["; ".join(parts) + ".", *_key_lines(reading, inputs), *warnings])


def _key_lines(reading: "ProseReading", inputs: Inputs) -> list[str]:
    headings = {"found": "Key lines found", "listed": "Only among the unread", "not_found": "Not found"}
    names = grouped(reading.key_lines, lambda row: str(row.outcome))
    return [
        f"{heading}: "
        + ", ".join(inputs.catalog.noun(row.metric) + " guidance" * row.is_guidance for row in names[outcome])
        + "."
        for outcome, heading in headings.items()
        if outcome in names
    ]
