"""Decide on proposals. A verdict goes into the ledger, in one entry with the records that it accepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from pipelines.edits.entry import plan_entry
from pipelines.load.gather import gather
from warehouse.errors import InputError, describe_errors
from warehouse.home.folder import Home
from warehouse.monitor.review_queue import Queued, review_queue
from warehouse.records.entered import Record
from warehouse.records.proposals import Decision, Proposal, ProposedRecord
from warehouse.settle.describe import describe
from warehouse.stores.inputs import Inputs
from warehouse.stores.ledger import Ledger

_SHORTEST_PREFIX = 4
_FILE = "review"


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
    """An ID may be a document's, for all that waits in it. `edits` are cells to replace one proposal's."""
    ledger = Ledger(home)
    with ledger.lock:
        inputs = gather(home)
        chosen = _chosen(inputs, ids)
        if edits and len(chosen) > 1:
            raise InputError("An edit applies to one proposal. Give a single proposal's ID.")
        if edits and chosen[0].decision and chosen[0].state == "accepted":
            raise InputError(_undo_first(chosen[0]))
        open_items = [item.proposal for item in chosen if item.state != "accepted"]
        records = [_edited(proposal.record, edits or {}) for proposal in open_items]
        receipt = plan_entry(inputs, records)
        rows: list[Record] = []
        for position, (proposal, record) in enumerate(zip(open_items, records, strict=True)):
            note = (
                None
                if record.model_dump_json() == proposal.record.model_dump_json()
                else f"Edited from: {proposal.summary}"
            )
            rows += [record] * (position in receipt.added) + [_decision(proposal, "accepted", note)]
        entry_id = ledger.add(rows, file=_FILE, who=who).id if rows else None
    already = [item.proposal.proposal_id for item in chosen if item.state == "accepted"]
    return Outcome(
        [describe(inputs.catalog, record) for record in records], already, entry_id, receipt.warnings
    )


def reject(home: Home, ids: Sequence[str], *, reason: str | None = None, who: str | None = None) -> Outcome:
    ledger = Ledger(home)
    with ledger.lock:
        chosen = _chosen(gather(home), ids)
        if accepted := [item for item in chosen if item.state == "accepted"]:
            raise InputError(_undo_first(accepted[0]))
        waiting = [item.proposal for item in chosen if item.state == "waiting"]
        rows = [_decision(proposal, "rejected", reason) for proposal in waiting]
        entry_id = ledger.add(rows, file=_FILE, who=who).id if rows else None
    already = [item.proposal.proposal_id for item in chosen if item.state == "rejected"]
    return Outcome([proposal.summary for proposal in waiting], already, entry_id)


def _decision(proposal: Proposal, verdict: str, note: str | None) -> Decision:
    cells = {"proposal_id": proposal.proposal_id, "source_digest": proposal.source_digest}
    return Decision.from_cells({**cells, "verdict": verdict, "note": note})


def _undo_first(item: Queued) -> str:
    entry = item.decision.sequence[0] if item.decision else ""
    return f"{item.proposal.proposal_id} was accepted. Take that back first: fabricscope ledger undo {entry}"


def _chosen(inputs: Inputs, ids: Sequence[str]) -> list[Queued]:
    queue = review_queue(inputs)
    chosen: dict[str, Queued] = {}
    for given in (text.strip().lower() for text in ids):
        in_document = {key: item for key, item in queue.items() if item.proposal.document_id == given}
        matches = [key for key in queue if key.startswith(given) and len(given) >= _SHORTEST_PREFIX]
        if in_document:
            chosen |= {key: item for key, item in in_document.items() if item.state == "waiting"}
        elif len(matches) == 1:
            chosen[matches[0]] = queue[matches[0]]
        else:
            count = "More than one proposal" if matches else "No proposal or document"
            raise InputError(f"{count} has the ID {given!r}. `fabricscope review list` shows the IDs.")
    if not chosen:
        raise InputError("Nothing in that document is waiting for review.")
    return list(chosen.values())


def _edited(record: ProposedRecord, edits: Mapping[str, str]) -> ProposedRecord:
    model = type(record)
    if unknown := sorted(set(edits) - set(model.model_fields)):
        raise InputError(
            f"A {record.kind} has no column {unknown[0]!r}. It has: {', '.join(model.model_fields)}."
        )
    try:
        return model.from_cells(
            {**record.model_dump(), **{name: cell.strip() for name, cell in edits.items()}}
        )
    except ValidationError as error:
        raise InputError(f"That edit cannot be accepted: {describe_errors(error)}.") from error
