"""The review queue: each proposal's state, and what accepting it would replace or contradict."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal, NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.figures.wording import amount, in_words, ranged
from warehouse.records.entered import MarketFigure, Milestone, VendorFigure
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, last_day
from warehouse.records.proposals import (
    Decision,
    Proposal,
    ProposedRecord,
    product_key,
)
from warehouse.records.provenance import Sourced
from warehouse.settle.events import standing
from warehouse.settle.trial import Trial, agrees, rows_by_topic, settle_topic, topic_of
from warehouse.settle.vendors.implied import level_or_sum
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor, level_key
from warehouse.settle.vendors.winners import key_of
from warehouse.stores.inputs import Inputs

State = Literal["waiting", "accepted", "rejected"]
_SAME_EVENT_DAYS = 92


@dataclass(frozen=True)
class Queued:
    telling: Sourced[Proposal]
    """The one that is shown."""
    tellings: int
    """In how many documents it was found."""
    decision: Sourced[Decision] | None
    is_reopened: bool

    @property
    def proposal(self) -> Proposal:
        return self.telling.record

    @property
    def state(self) -> State:
        return self.decision.record.verdict if self.decision else "waiting"


def review_queue(inputs: Inputs) -> dict[str, Queued]:
    """One entry per proposal. A document speaks in its newest version, and an event in its first document."""
    tellings: dict[str, dict[str, Sourced[Proposal]]] = defaultdict(dict)
    for row in inputs.of(Proposal):
        tellings[row.record.proposal_id][row.record.place] = row
    decisions = _decisions(inputs)
    queue = {}
    for proposal_id, by_place in tellings.items():
        words = {row.record.source_digest: row for row in by_place.values()}
        judged = [row for row in decisions.get(proposal_id, ()) if row.record.source_digest in words]
        decision = judged[-1] if judged else None
        shown = words[decision.record.source_digest] if decision else next(iter(by_place.values()))
        queue[proposal_id] = Queued(shown, len(by_place), decision, proposal_id in decisions and not judged)
    return queue


def _decisions(inputs: Inputs) -> dict[str, list[Sourced[Decision]]]:
    """An acceptance follows its record in the ledger, and falls if that row alone is undone."""
    undone = {
        row.sequence for row in inputs.history if row.retracted_at and not isinstance(row.record, Decision)
    }
    decisions = defaultdict(list)
    for row in inputs.of(Decision):
        if (*row.sequence[:1], *(position - 1 for position in row.sequence[1:])) not in undone:
            decisions[row.record.proposal_id].append(row)
    return decisions


class Effect(NamedTuple):
    effect: Literal["new", "confirms", "replaces", "contradicts"] = "new"
    detail: str | None = None
    figure: Figure | None = None


def _against(
    effect: Literal["confirms", "replaces", "contradicts"], new: Figure, old: Figure, ending: str = ""
) -> Effect:
    words = in_words(old)
    if effect != "confirms" and amount(new.value, new.unit) == amount(old.value, old.unit):
        # Rounded, the two would look alike, and the reviewer must see how they differ.
        words = old.words or ranged(*old.interval, old.unit)
    return Effect(effect, f"{effect.capitalize()} {words} ({old.source or old.status}){ending}", old)


def _compare(new: Figure, old: Figure, *, would_win: bool) -> Effect:
    if not agrees(new, old):
        if would_win:
            return _against("replaces", new, old)
        return _against("contradicts", new, old, ", which would still stand")
    return _against("confirms", new, old)


class _Acceptance:
    """The trial of each proposal alone, as if it were the ledger's next entry."""

    def __init__(self, inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> None:
        self._inputs, self._settled_vendors = inputs, settled_vendors
        self._trial = Trial(inputs, rows_by_topic(inputs, (VendorFigure, MarketFigure)), settled_vendors)
        self._today = datetime.combine(inputs.today, time()).astimezone()
        milestones = (row.record for row in standing(inputs, Milestone))
        self._milestones = grouped(milestones, lambda row: (row.stage, product_key(row.product)))

    def effect(self, record: ProposedRecord) -> Effect:
        if isinstance(record, Milestone):
            return self._milestone_effect(record)
        row = Sourced(record, "user", self._today, f"{10**9}.1")
        topic = topic_of(self._inputs.catalog, record)
        new, before = settle_topic(self._inputs, [row]).figure, self._trial.before(topic)
        assert new
        if before:
            after = self._trial.after(topic, [row])
            old = (before if after.row is row else after).figure
            assert old
            return _compare(new, old, would_win=after.row is row)
        if isinstance(record, VendorFigure) and record.measure == "level" and record.basis != "guidance":
            return self._against_worked_out(record, new)
        return Effect()

    def _against_worked_out(self, record: VendorFigure, new: Figure) -> Effect:
        """No statement stands on this level, but others may give it."""
        catalog, settled = self._inputs.catalog, self._settled_vendors[record.vendor]
        metric, _, _, span = key_of(catalog, record)
        old = level_or_sum(Naming(catalog, record.vendor), settled, metric, span)
        if old is None:
            return Effect()
        quarters_stand = all(level_key(metric, Span.single(q)) in settled.winners for q in span.quarters)
        if quarters_stand or (old.evidence == "filed" and agrees(new, old)):
            return _compare(new, old, would_win=False)
        if (metric, span) in settled.levels:
            return _against("replaces", new, old, f", which is {old.status}")
        return Effect()

    def _milestone_effect(self, row: Milestone) -> Effect:
        """Milestones do not compete: the same event under two dates is listed twice."""
        for old in self._milestones.get((row.stage, product_key(row.product)), ()):
            words = f"{old.product}, {old.stage.replace('_', ' ')} in {old.date} ({old.source})"
            if abs((last_day(old.date) - last_day(row.date)).days) <= _SAME_EVENT_DAYS:
                return Effect("confirms", f"Confirms {words}")
            if row.stage != "deployed":
                return Effect("contradicts", f"Contradicts {words}, which would still be listed")
        return Effect()


@dataclass(frozen=True)
class _ProposalRow:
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


def _row(position: int, item: Queued, effect: Effect | None) -> _ProposalRow:
    proposal, record, decision = item.proposal, item.proposal.record, item.decision
    return _ProposalRow(
        proposal.proposal_id,
        position,
        record.kind,
        item.state,
        item.is_reopened,
        proposal.summary,
        proposal.sentence,
        effect.effect if effect else None,
        effect.detail if effect else None,
        effect.figure if effect else None,
        proposal.document_id,
        item.tellings,
        record.source,
        record.source_url,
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
    )


def proposal_tables(inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> list[Table]:
    queue = review_queue(inputs)
    waiting = {key: item.proposal.record for key, item in queue.items() if item.state == "waiting"}
    effects = {}
    if waiting:
        acceptance = _Acceptance(inputs, settled_vendors)
        effects = {key: acceptance.effect(record) for key, record in waiting.items()}
    rows = [_row(position, item, effects.get(key)) for position, (key, item) in enumerate(queue.items(), 1)]
    return [Table("proposals", _ProposalRow, rows)]
