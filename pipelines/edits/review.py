"""Decide on proposals. A verdict goes into the ledger, in one entry with the records that it accepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipelines.edits.amend import amended, cells_of
from pipelines.edits.entry import plan_entry
from pipelines.load.gather import gather
from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.monitor.readings import dismissals
from warehouse.monitor.review_effects import conflicts, figure_of
from warehouse.monitor.review_queue import Queued, review_queue, waiting
from warehouse.records.entered import Milestone, Record
from warehouse.records.proposals import Decision, Proposal, ProposedRecord
from warehouse.settle.describe import describe
from warehouse.settle.trial import agrees
from warehouse.stores.inputs import Inputs
from warehouse.stores.ledger import Ledger

_SHORTEST_PREFIX = 4
_FILE = "review"
_TABLE_READER = "tables"


@dataclass(frozen=True)
class Outcome:
    decided: list[str]
    """Each proposal in words, as it was decided."""
    already: list[str]
    """The IDs of those that had this verdict before."""
    entry_id: int | None
    warnings: list[str] = field(default_factory=list)


def accept(
    home: Home, ids: Sequence[str], *, edits: Mapping[str, str] | None = None, who: str | None = None
) -> Outcome:
    """An ID may be a document's, for all that waits in it. `edits` are cells to replace one proposal's.

    Of proposals that conflict, one is accepted only if it alone is named, and that rejects the others.
    """
    ledger = Ledger(home)
    with ledger.lock:
        inputs = gather(home)
        queue = review_queue(inputs)
        chosen, named = _chosen(queue, ids)
        proposals = {key: item.proposal for key, item in chosen.items() if item.state != "accepted"}
        if edits:
            proposals = _edited(inputs, chosen, edits)
        rivals = conflicts(inputs, waiting(queue) | proposals)
        held = [key for key in proposals if key in rivals and (key not in named or named & set(rivals[key]))]
        warnings = [_choose_one(proposals[key], rivals[key]) for key in held]
        if held and len(held) == len(proposals):
            raise InputError("\n".join(warnings))
        records = {key: _quoted(proposal) for key, proposal in proposals.items() if key not in held}
        receipt = plan_entry(inputs, list(records.values()))
        rows: list[Record] = []
        for position, (key, record) in enumerate(records.items()):
            original = queue[key].proposal
            is_edited = proposals[key].record.model_dump_json() != original.record.model_dump_json()
            # An edit is stored even if it is held already: only its row says what was accepted.
            rows += [record] * (position in receipt.added or is_edited)
            rows.append(_decision(original, "accepted", f"Edited from: {original.summary}" * is_edited))
        losers = {rival: key for key in records for rival in rivals.get(key, ())}
        for rival, key in losers.items():
            reason = f"It conflicts with {describe(inputs.catalog, records[key])}, which was accepted"
            rows.append(_decision(queue[rival].proposal, "rejected", reason))
            warnings.append(f"Rejected: {queue[rival].proposal.summary}. {reason}.")
        entry_id = ledger.add(rows, file=_FILE, who=who).id if rows else None
        warnings += _take_back(ledger, inputs, [queue[rival] for rival in losers], who)
    already = [key for key, item in chosen.items() if item.state == "accepted"]
    decided = [describe(inputs.catalog, record) for record in records.values()]
    return Outcome(decided, already, entry_id, [*warnings, *receipt.warnings])


def reject(home: Home, ids: Sequence[str], *, reason: str | None = None, who: str | None = None) -> Outcome:
    ledger = Ledger(home)
    with ledger.lock:
        inputs = gather(home)
        chosen, _ = _chosen(review_queue(inputs), ids)
        if accepted := [item for item in chosen.values() if item.state == "accepted"]:
            raise InputError(_undo_first(accepted[0]))
        # First, so that an interruption leaves the proposal waiting, and not rejected but in force.
        warnings = _take_back(ledger, inputs, list(chosen.values()), who)
        proposals = waiting(chosen).values()
        rows = [_decision(proposal, "rejected", reason) for proposal in proposals]
        entry_id = ledger.add(rows, file=_FILE, who=who).id if rows else None
    already = [key for key, item in chosen.items() if item.state == "rejected"]
    return Outcome([proposal.summary for proposal in proposals], already, entry_id, warnings)


def dismiss(home: Home, sentence_ids: Sequence[str], *, who: str | None = None) -> Outcome:
    """Take sentences that could not be read off that list. The outcome names them by ID."""
    ledger = Ledger(home)
    with ledger.lock:
        rows = dismissals(gather(home), sentence_ids)
        entry_id = ledger.add(rows, file=_FILE, who=who).id if rows else None
    decided = [row.proposal_id for row in rows]
    return Outcome(decided, [key for key in sentence_ids if key not in decided], entry_id)


def _take_back(ledger: Ledger, inputs: Inputs, rejected: list[Queued], who: str | None) -> list[str]:
    """Retract a rejected figure that was once accepted, and say which other figure stays."""
    targets, lines = [], []
    for item in rejected:
        for row in item.in_force:
            what = f"{describe(inputs.catalog, row.record)}, accepted earlier as ledger row {row.ledger_id},"
            if _says_the_same(inputs, row.record, item.proposal.record):
                targets.append(str(row.ledger_id))
                lines.append(f"{what} is taken back.")
            else:
                undo = f"fabricscope ledger undo {row.ledger_id}"
                lines.append(f"{what} is another figure, and stays in force. To take it back: {undo}")
    if targets:
        ledger.undo(targets, who=who)
    return lines


def _says_the_same(inputs: Inputs, one: ProposedRecord, other: ProposedRecord) -> bool:
    if isinstance(one, Milestone) or isinstance(other, Milestone):
        return True
    return one.period == other.period and agrees(figure_of(inputs, one), figure_of(inputs, other))


def _edited(inputs: Inputs, chosen: dict[str, Queued], edits: Mapping[str, str]) -> dict[str, Proposal]:
    (key, item), *others = chosen.items()
    if others:
        raise InputError("An edit applies to one proposal. Give a single proposal's ID.")
    if item.state == "accepted":
        raise InputError(_undo_first(item))
    record = item.proposal.record
    record = amended(inputs, type(record), cells_of(record), edits)
    return {key: item.proposal.model_copy(update={"record": record})}


def quotable(sentence: str, reader: str) -> str | None:
    """A table's row is put together by its reader, so it is not the source's own words."""
    return None if reader == _TABLE_READER else sentence


def _quoted(proposal: Proposal) -> ProposedRecord:
    record = proposal.record
    if isinstance(record, Milestone) or record.quote:
        return record
    return record.model_copy(update={"quote": quotable(proposal.sentence, proposal.reader)})


def _decision(proposal: Proposal, verdict: str, note: str | None) -> Decision:
    cells = {"proposal_id": proposal.proposal_id, "source_digest": proposal.source_digest}
    return Decision.from_cells({**cells, "verdict": verdict, "note": note})


def _choose_one(proposal: Proposal, rivals: list[str]) -> str:
    return (
        f"{proposal.summary} ({proposal.proposal_id}) conflicts with {', '.join(rivals)}, "
        "so it still waits. Accept one of them alone."
    )


def _undo_first(item: Queued) -> str:
    entry = item.decision.sequence[0] if item.decision else ""
    return f"{item.proposal.proposal_id} was accepted. Take that back first: fabricscope ledger undo {entry}"


def _chosen(queue: dict[str, Queued], ids: Sequence[str]) -> tuple[dict[str, Queued], set[str]]:
    """The proposals, and the IDs of those that were named one by one."""
    documents: dict[str, list[str]] = {}
    for key, item in queue.items():
        documents.setdefault(item.proposal.document_id, []).append(key)
    chosen: dict[str, Queued] = {}
    named = set()
    for given in (text.strip().lower() for text in ids):
        matches = [key for key in queue if key.startswith(given) and len(given) >= _SHORTEST_PREFIX]
        if given in documents:
            chosen |= {key: queue[key] for key in documents[given] if queue[key].state == "waiting"}
        elif len(matches) == 1:
            chosen[matches[0]] = queue[matches[0]]
            named.add(matches[0])
        else:
            count = "More than one proposal" if matches else "No proposal or document"
            raise InputError(f"{count} has the ID {given!r}. `fabricscope review list` shows the IDs.")
    if not chosen:
        raise InputError("Nothing in that document is waiting for review.")
    return chosen, named
