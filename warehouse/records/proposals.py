"""What is read from prose. None of it reaches a figure until a person accepts it."""

import re
from operator import attrgetter
from typing import Literal

from warehouse.home.cache import digest
from warehouse.records.entered import MarketFigure, Milestone, Record, VendorFigure
from warehouse.records.fields import Name, name_key

ProposedRecord = VendorFigure | MarketFigure | Milestone
_ID_LENGTH = 10
UNREAD = "unread-"
"""How the ID of an unread sentence begins."""
_STATED = {"qualifier", "value", "value_high", "unit"}
_VENDOR_TOPIC = attrgetter("vendor", "metric", "measure", "of", "period")
_MARKET_TOPIC = attrgetter("publisher", "market", "subject", "measure", "period", "is_forecast")
_RECURRING_STAGES = ("deployed", "expected")


class Proposal(Record):
    kind = "proposal"

    proposal_id: Name
    record: ProposedRecord
    summary: Name
    sentence: Name
    place: Name
    """The document's address, or a saved file's name."""
    published_on: str | None = None
    reader: Name = "sentences"
    rival_of: str | None = None
    """The proposal to which the same document gives another figure. At most one of them is right."""
    caution: str | None = None
    """What a person should check before accepting it."""
    repeat_digests: tuple[str, ...] = ()
    """Of the document's other words for the same figure. A decision on any of them stands."""

    @property
    def document_id(self) -> str:
        return document_id(self.place)

    @property
    def source_digest(self) -> str:
        """Changes with the words or with the figure that was read from them."""
        return words_digest(self.sentence, self.record)


class UnreadSentence(Record):
    """It has a number and looks relevant, but could not be read safely."""

    kind = "unread_sentence"

    sentence: Name
    reason: Name
    place: Name
    source: Name
    source_url: str | None = None
    published_on: str | None = None
    reader: Name = "sentences"
    draft: dict[str, str] | None = None
    """The cells of a vendor figure, as far as they could be read."""

    @property
    def sentence_id(self) -> str:
        """Stored dismissals name it, so it must never change."""
        return f"{UNREAD}{digest(document_id(self.place), self.sentence)[:_ID_LENGTH]}"


class KeyLine(Record):
    """Whether a document gave one of the lines that matter most at its vendor."""

    kind = "key_line"

    place: Name
    source: Name
    published_on: str | None = None
    vendor: Name
    metric: Name
    is_guidance: bool
    outcome: Literal["found", "listed", "not_found"]


class DocumentWarning(Record):
    """A sign that a document as a whole was misread."""

    kind = "document_warning"

    place: Name
    source: Name
    published_on: str | None = None
    warning: Name


def words_digest(sentence: str, record: ProposedRecord) -> str:
    return digest(name_key(sentence), record.model_dump_json(include=_STATED))


def document_id(place: str) -> str:
    return f"doc-{digest(place)[:8]}"


def product_key(product: str) -> str:
    """ "UEC 2.0" and "Ultra Ethernet 2.0" are one product, as are "Mellanox" and "Mellanox acquisition"."""
    return name_key(re.sub(r"(?i)\b(?:acquisition|specification)\b", "", product)).replace(
        "ultraethernet", "uec"
    )


def _identity(record: ProposedRecord, place: str) -> tuple[object, ...]:
    """What stays the same when the source is corrected. An event is the same wherever it is told."""
    if isinstance(record, VendorFigure):
        return place, *_VENDOR_TOPIC(record), record.basis == "guidance"
    if isinstance(record, MarketFigure):
        return place, *_MARKET_TOPIC(record)
    # A product is deployed many times, and one with no generation in its name is announced many times.
    recurs = record.stage in _RECURRING_STAGES or not any(map(str.isdigit, record.product))
    operator = name_key(record.organisation) if record.stage == "deployed" else None
    return product_key(record.product), record.stage, operator, record.date[:7] if recurs else None


def propose(
    record: ProposedRecord,
    summary: str,
    sentence: str,
    place: str,
    *,
    reader: str = "sentences",
    is_rival: bool = False,
    caution: str | None = None,
    repeat_digests: tuple[str, ...] = (),
) -> Proposal:
    """Stored decisions name the ID, so the first candidate's never depends on its value or its reader."""
    first = digest(record.kind, *_identity(record, place))[:_ID_LENGTH]
    rival = digest(first, record.model_dump_json(include=_STATED))[:_ID_LENGTH]
    return Proposal(
        proposal_id=rival if is_rival else first,
        reader=reader,
        rival_of=first if is_rival else None,
        caution=caution,
        repeat_digests=repeat_digests,
        record=record,
        summary=summary,
        sentence=sentence,
        place=place,
        published_on=record.published_on,
    )


class Decision(Record):
    """A person's verdict on a proposal. An accepted record is a row of the same ledger entry."""

    kind = "decision"
    date_field = None

    proposal_id: Name
    verdict: Literal["accepted", "rejected"]
    source_digest: Name
    """A hash of the words that were judged; other words reopen the proposal."""
    note: str | None = None
