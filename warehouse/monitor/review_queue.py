"""The review queue: each proposal's state, and what was entered for it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, cast

from warehouse.catalog import Catalog
from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.monitor.review_effects import Acceptance, Effect, conflicts
from warehouse.records.proposals import Decision, Proposal, ProposedRecord
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import describe
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

State = Literal["waiting", "accepted", "rejected"]


@dataclass(frozen=True)
class Queued:
    telling: Sourced[Proposal]
    """The one that is shown."""
    tellings: int
    """In how many documents it was found."""
    decision: Sourced[Decision] | None
    is_reopened: bool
    entered: Sourced[ProposedRecord] | None
    """The row that the decision entered. None if the same row was held already."""
    in_force: list[Sourced[ProposedRecord]]
    """All that was ever accepted for it and not undone, whatever has become of the decision."""

    @property
    def proposal(self) -> Proposal:
        return self.telling.record

    @property
    def state(self) -> State:
        return self.decision.record.verdict if self.decision else "waiting"


class _Verdict(NamedTuple):
    decision: Sourced[Decision]
    entered: Sourced[ProposedRecord] | None

    @property
    def stands(self) -> bool:
        """An acceptance falls if its record alone is undone."""
        return not (self.decision.retracted_at or (self.entered and self.entered.retracted_at))


def review_queue(inputs: Inputs) -> dict[str, Queued]:
    """One entry per proposal. A document speaks in its newest version, and an event in its first document."""
    tellings: dict[str, dict[str, Sourced[Proposal]]] = defaultdict(dict)
    for row in inputs.of(Proposal):
        tellings[row.record.proposal_id][row.record.place] = row
    verdicts = _verdicts(inputs)
    return {key: _queued(list(rows.values()), verdicts.get(key, [])) for key, rows in tellings.items()}


def _queued(tellings: list[Sourced[Proposal]], verdicts: list[_Verdict]) -> Queued:
    words = {said: row for row in tellings for said in (row.record.source_digest, *row.record.repeat_digests)}
    standing = [verdict for verdict in verdicts if verdict.stands]
    judged = [verdict for verdict in standing if verdict.decision.record.source_digest in words]
    in_force = [row for _, row in verdicts if row and not row.retracted_at]
    if not judged:
        return Queued(tellings[0], len(tellings), None, bool(standing), None, in_force)
    decision, entered = judged[-1]
    return Queued(words[decision.record.source_digest], len(tellings), decision, False, entered, in_force)


def _verdicts(inputs: Inputs) -> dict[str, list[_Verdict]]:
    """In the ledger, an acceptance follows the record that it entered."""
    rows = {row.sequence: row for row in inputs.history if row.ledger_id}
    verdicts = defaultdict(list)
    for (entry, position), row in rows.items():
        if isinstance(row.record, Decision):
            before = rows.get((entry, position - 1))
            entered = before if before and not isinstance(before.record, Decision) else None
            verdicts[row.record.proposal_id].append(
                _Verdict(cast(Sourced[Decision], row), cast(Sourced[ProposedRecord] | None, entered))
            )
    return verdicts


def waiting(queue: dict[str, Queued]) -> dict[str, Proposal]:
    return {key: item.proposal for key, item in queue.items() if item.state == "waiting"}


class _ProposalRow(NamedTuple):
    proposal_id: str
    position: int
    kind: str
    state: str
    is_reopened: bool
    summary: str
    sentence: str
    effect: str | None
    effect_detail: str | None
    against: Figure | None
    document_id: str
    tellings: int
    source: str
    source_url: str | None
    published_on: str | None
    record: str
    found_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    decision_note: str | None
    ledger_id: str | None
    reader: str
    rival_of: str | None
    caution: str | None
    only_confirms: bool | None
    conflicts_with: str | None


def _row(
    catalog: Catalog, position: int, item: Queued, effect: Effect | None, rivals: list[str]
) -> _ProposalRow:
    proposal, decision = item.proposal, item.decision
    record = item.entered.record if item.entered else proposal.record
    return _ProposalRow(
        proposal.proposal_id,
        position,
        record.kind,
        item.state,
        item.is_reopened,
        describe(catalog, record) if item.entered else proposal.summary,
        proposal.sentence,
        effect.effect if effect else None,
        effect.detail if effect else None,
        effect.figure if effect else None,
        proposal.document_id,
        item.tellings,
        proposal.record.source,
        proposal.record.source_url,
        record.published_on,
        record.model_dump_json(),
        item.telling.recorded_at,
        decision.who if decision else None,
        decision.recorded_at if decision else None,
        decision.record.note if decision else None,
        decision.ledger_id if decision else None,
        proposal.reader,
        proposal.rival_of,
        proposal.caution,
        effect.only_confirms and not rivals if effect else None,
        " ".join(rivals) or None,
    )


def proposal_tables(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> list[Table]:
    queue = review_queue(inputs)
    undecided, effects = waiting(queue), {}
    if undecided:
        acceptance = Acceptance(inputs, settled_vendors)
        effects = {key: acceptance.effect(proposal.record) for key, proposal in undecided.items()}
    rivals = conflicts(inputs, undecided)
    rows = [
        _row(inputs.catalog, position, item, effects.get(key), rivals.get(key, []))
        for position, (key, item) in enumerate(queue.items(), 1)
    ]
    return [Table("proposals", _ProposalRow, rows)]
