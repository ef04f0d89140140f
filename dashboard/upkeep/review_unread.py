"""Sentences that could not be read. Dismissing one is a rejection in the ledger, undone as any other is."""

from collections.abc import Sequence

from dashboard import access, data
from dashboard.upkeep import review_actions as actions
from pipelines.readers.tables.findings import counted
from warehouse.database.query import Row
from warehouse.home.cache import digest
from warehouse.records.proposals import Decision
from warehouse.records.provenance import Sourced
from warehouse.stores.ledger import Ledger

_ALL = "FROM unread_sentences ORDER BY published_on DESC, source, sentence"


def unread_key(row: Row) -> str:
    """Stored decisions name it, so it must never change."""
    return "unread-" + digest(row["document_id"], row["sentence"])[:10]


@data.per_build
def _decisions() -> dict[str, Sourced[Decision]]:
    return {row.record.proposal_id: row for row in data.inputs().of(Decision)}


@data.per_build
def unread() -> list[Row]:
    """The rows of `unread_sentences` that nobody has dismissed, the newest first."""
    return [row for row in data.rows(_ALL) if unread_key(row) not in _decisions()]


def dismissed() -> list[tuple[Row, Sourced[Decision]]]:
    return [(row, found) for row in data.rows(_ALL) if (found := _decisions().get(unread_key(row)))]


def ask_to_dismiss(rows: Sequence[Row]) -> None:
    def work() -> actions.Done:
        who = access.require_editor()
        decisions = [
            Decision(proposal_id=key, verdict="rejected", source_digest=key, note="Dismissed unread")
            for key in map(unread_key, rows)
            if key not in _decisions()
        ]
        if not decisions:
            return "That was dismissed already.", []
        entry = Ledger(data.home()).add(decisions, file="review", who=who)
        return f"Dismissed: {counted(len(decisions), 'sentence')}. Stored as entry {entry.id}.", []

    actions.ask(work)
