"""What the readers of prose left: unread sentences, key lines found or not, and warnings."""

import json
from dataclasses import dataclass

from warehouse.database.tables import Table
from warehouse.records.proposals import DocumentWarning, KeyLine, UnreadSentence, document_id
from warehouse.stores.inputs import Inputs


@dataclass(frozen=True)
class _UnreadRow:
    document_id: str
    sentence: str
    reason: str
    source: str
    source_url: str | None
    published_on: str | None
    reader: str
    draft: str | None


@dataclass(frozen=True)
class _KeyLineRow:
    document_id: str
    vendor: str
    metric: str
    is_guidance: bool
    outcome: str
    source: str
    published_on: str | None


@dataclass(frozen=True)
class _WarningRow:
    document_id: str
    warning: str
    source: str
    published_on: str | None


def reading_tables(inputs: Inputs) -> list[Table]:
    """A document that was stored again speaks in its newest version."""
    unread = {
        (row.place, row.sentence): _UnreadRow(
            document_id(row.place),
            row.sentence,
            row.reason,
            row.source,
            row.source_url,
            row.published_on,
            row.reader,
            json.dumps(row.draft) if row.draft else None,
        )
        for row in (item.record for item in inputs.of(UnreadSentence))
    }
    key_lines = {
        (row.place, row.vendor, row.metric, row.is_guidance): _KeyLineRow(
            document_id(row.place),
            row.vendor,
            row.metric,
            row.is_guidance,
            row.outcome,
            row.source,
            row.published_on,
        )
        for row in (item.record for item in inputs.of(KeyLine))
    }
    warnings = {
        (row.place, row.warning): _WarningRow(
            document_id(row.place), row.warning, row.source, row.published_on
        )
        for row in (item.record for item in inputs.of(DocumentWarning))
    }
    return [
        Table("unread_sentences", _UnreadRow, list(unread.values())),
        Table("key_lines", _KeyLineRow, list(key_lines.values())),
        Table("document_warnings", _WarningRow, list(warnings.values())),
    ]
