"""A saved document that has been recognised and read, but not yet stored."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from warehouse.records.extracted import FiledFact
from warehouse.stores.archive import MANUAL_SOURCE, Archive, Document, DocumentKind


@dataclass(frozen=True)
class SavedDocument:
    content: bytes
    kind: DocumentKind
    name: str
    summary: str
    """One sentence for the user on what it holds, and what to do next."""
    found: list[dict[str, object]]
    """What `ingest --dry-run` prints: each record or proposal, with its `kind`."""
    vendor: str | None = None
    url: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    facts: Sequence[FiledFact] = ()
    document_id: str | None = None
    """Of prose that left something to review."""

    def is_in(self, archive: Archive, standing: Sequence[Document]) -> bool:
        """`standing` are the archive's documents that have not been undone."""
        sha256 = hashlib.sha256(self.content).hexdigest()
        return any(
            (stored.sha256, stored.kind, stored.vendor) == (sha256, self.kind, self.vendor)
            and self.meta.items() <= stored.meta.items()
            and archive.is_intact(stored)
            for stored in standing
        )

    def store(self, archive: Archive) -> None:
        archive.store(
            self.content,
            kind=self.kind,
            source=MANUAL_SOURCE,
            vendor=self.vendor,
            url=self.url,
            name=self.name,
            meta=self.meta,
        )
