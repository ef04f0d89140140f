"""A text that is given again, and a name that another text has already."""

import hashlib
from collections.abc import Collection
from itertools import count

from pipelines.load.publications import origin_of
from pipelines.load.rereadings import READING, is_given_as, last_readings, speaker_of
from pipelines.readers.documents.origin import Origin
from warehouse.monitor.review_queue import review_queue
from warehouse.records.proposals import Proposal
from warehouse.stores.archive import MANUAL_SOURCE, Document
from warehouse.stores.inputs import Inputs

_SAID_BY_THE_USER = ("period", "publisher", "published_on")


class Earlier:
    """What the archive holds of a text that the user is giving."""

    def __init__(self, inputs: Inputs, content: bytes, origin: Origin) -> None:
        self._inputs, self._given = inputs, origin
        self._sha256 = hashlib.sha256(content).hexdigest()
        self._copies = [
            document
            for document in inputs.documents
            if document.sha256 == self._sha256 and is_given_as(document, origin.vendor or origin.publisher)
        ]
        self._held = origin_of(self._copies[-1], None) if self._copies else None

    @property
    def origin(self) -> Origin:
        """What is left unsaid stays as it was. If nothing else is new, so does the name."""
        if self._held is None:
            return self._given
        said = {field: value for field, value in self._given._asdict().items() if value}
        origin = self._held._replace(**said)
        return self._held if origin._replace(name=self._held.name) == self._held else origin

    def meta(self) -> dict[str, str]:
        origin = self.origin
        if origin == self._held:
            return self._copies[-1].meta
        meta = {key: value for key in _SAID_BY_THE_USER if (value := getattr(origin, key))}
        return meta | ({READING: str(len(self._copies) + 1)} if self._copies else {})

    def own_name(self, speakers: Collection[str]) -> str:
        """A document is known by its name, so that of another speaker's or quarter's gets an ending."""
        origin = self.origin
        if origin.url or origin == self._held:
            return origin.name
        about = ", ".join(filter(None, [*map(self._inputs.catalog.label, speakers), origin.period]))
        for number in count():
            ending = ("", f" ({about})")[number] if number < 2 else f" ({about}, {number})"
            if not self._is_anothers(origin.name + ending, speakers, origin.period):
                break
        return origin.name + ending

    def _is_anothers(self, name: str, speakers: Collection[str], period: str | None) -> bool:
        namesakes: list[Document] = [
            document
            for document in last_readings(self._inputs.documents)
            if (document.source, document.title) == (MANUAL_SOURCE, name) and document not in self._copies
        ]
        if not namesakes:
            return False
        records = (vars(row.record.record) for row in self._inputs.of(Proposal) if row.record.place == name)
        heard = {*map(speaker_of, namesakes), *(row.get("vendor") or row.get("publisher") for row in records)}
        periods = {document.meta.get("period") for document in namesakes}
        return bool((speakers and heard - {None, *speakers}) or (period and periods - {None, period}))

    def left_in_force(self, proposal_ids: Collection[str]) -> list[str]:
        """The ledger rows that were accepted from an earlier reading, and that this one does not give."""
        if self._held is None or self.origin == self._held:
            return []
        return [
            str(item.entered.ledger_id)
            for proposal_id, item in review_queue(self._inputs).items()
            if item.entered and item.proposal.place == (self._held.url or self._held.name)
            if proposal_id not in proposal_ids
        ]
