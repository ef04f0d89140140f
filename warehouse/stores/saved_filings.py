"""SEC files that the user gave. The archive keeps them for good, so undoing one is an entry in the ledger."""

from collections.abc import Iterable

from warehouse.home.cache import digest
from warehouse.stores.archive import MANUAL_SOURCE, Document
from warehouse.stores.ledger import Entry

_KINDS = ("company_facts", "filing", "filing_list")


def file_id(document: Document) -> str | None:
    """What an undo names. The time is part of it, so that an undone file can be given again."""
    if document.source != MANUAL_SOURCE or document.kind not in _KINDS:
        return None
    return "file-" + digest(document.sha256, document.fetched_at.isoformat())[:8]


def standing_documents(documents: Iterable[Document], entries: Iterable[Entry]) -> tuple[Document, ...]:
    undone = {target for entry in entries for target in entry.header.retracts}
    return tuple(document for document in documents if file_id(document) not in undone)
