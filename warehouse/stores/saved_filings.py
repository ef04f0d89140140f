"""SEC files that the user gave. The archive keeps them for good, so undoing one is an entry in the ledger."""

from collections.abc import Iterable
from datetime import date, datetime

from warehouse.home.cache import digest
from warehouse.stores.archive import MANUAL_SOURCE, Document
from warehouse.stores.as_of import stood_on
from warehouse.stores.ledger import Entry

_KINDS = ("company_facts", "filing", "filing_list")


def file_id(document: Document) -> str | None:
    """What an undo names. The time is part of it, so that an undone file can be given again."""
    if document.source != MANUAL_SOURCE or document.kind not in _KINDS:
        return None
    return "file-" + digest(document.sha256, document.fetched_at.isoformat())[:8]


def standing_documents(
    documents: Iterable[Document], entries: Iterable[Entry], as_of: date | None = None
) -> tuple[Document, ...]:
    """With `as_of`, also those that were held on that day and undone after it."""
    undone: dict[str | None, datetime] = {
        target: entry.header.at for entry in entries for target in entry.header.retracts
    }
    return tuple(
        document
        for document in documents
        if (gone := undone.get(file_id(document))) is None
        or (as_of and stood_on(as_of, document.fetched_at, gone))
    )
