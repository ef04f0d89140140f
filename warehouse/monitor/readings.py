"""What the readers of prose left: unread sentences, key lines found or not, and warnings."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.errors import InputError
from warehouse.records.proposals import Decision, DocumentWarning, KeyLine, UnreadSentence, document_id
from warehouse.stores.inputs import Inputs


class _UnreadRow(NamedTuple):
    document_id: str
    sentence: str
    reason: str
    source: str
    source_url: str | None
    published_on: str | None
    reader: str
    draft: str | None
    sentence_id: str
    ledger_id: str | None
    """Of its dismissal, while that stands."""


class _KeyLineRow(NamedTuple):
    document_id: str
    vendor: str
    metric: str
    is_guidance: bool
    outcome: str
    source: str
    published_on: str | None


class _WarningRow(NamedTuple):
    document_id: str
    warning: str
    source: str
    published_on: str | None


def dismissals(inputs: Inputs, sentence_ids: Sequence[str]) -> list[Decision]:
    """The ledger rows that dismiss these unread sentences, less any that are dismissed already.

    A dismissal is a rejection, and is undone as any other is.
    """
    known, decided = {row.record.sentence_id for row in inputs.of(UnreadSentence)}, _decided(inputs)
    if unknown := [key for key in sentence_ids if key not in known]:
        raise InputError(
            f"No unread sentence has the ID {unknown[0]!r}. `fabricscope review unread` shows the IDs."
        )
    return [
        Decision(proposal_id=key, verdict="rejected", source_digest=key, note="Dismissed unread")
        for key in dict.fromkeys(sentence_ids)
        if key not in decided
    ]


def _decided(inputs: Inputs) -> dict[str, str | None]:
    """The ledger row of each decision in force, by the ID that it names."""
    return {row.record.proposal_id: row.ledger_id for row in inputs.of(Decision)}


def reading_tables(inputs: Inputs) -> list[Table]:
    """A document that was stored again speaks in its newest version."""
    decided = _decided(inputs)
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
            row.sentence_id,
            decided.get(row.sentence_id),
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
