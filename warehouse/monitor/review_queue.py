"""The review queue: each proposal's state, and what accepting it would replace or contradict."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.figures.wording import ranged
from warehouse.records.entered import MarketFigure, Milestone, VendorFigure
from warehouse.records.periods import last_day
from warehouse.records.proposals import Decision, Proposal, UnreadSentence, document_id, product_key
from warehouse.records.provenance import Sourced
from warehouse.settle.events import standing
from warehouse.settle.hedges import stated_figure
from warehouse.settle.market import MarketStatement, market_key
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor, Statement
from warehouse.settle.vendors.winners import pick_winners, stated_statement
from warehouse.stores.inputs import Inputs

State = Literal["waiting", "accepted", "rejected"]
_SAME_EVENT_DAYS = 92


@dataclass(frozen=True)
class Queued:
    sourced: Sourced[Proposal]
    tellings: int
    """In how many documents it was found."""
    decision: Sourced[Decision] | None
    is_reopened: bool

    @property
    def proposal(self) -> Proposal:
        return self.sourced.record

    @property
    def state(self) -> State:
        return self.decision.record.verdict if self.decision else "waiting"


def review_queue(inputs: Inputs) -> dict[str, Queued]:
    """One entry per proposal. A document speaks in its newest version, and an event in its first document."""
    tellings: dict[str, dict[str, Sourced[Proposal]]] = defaultdict(dict)
    for sourced in inputs.of(Proposal):
        tellings[sourced.record.proposal_id][sourced.record.place] = sourced
    decisions = _decisions(inputs)
    queue = {}
    for proposal_id, by_place in tellings.items():
        words = {sourced.record.source_digest: sourced for sourced in by_place.values()}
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
    effect: Literal["confirms", "replaces", "contradicts"], figure: Figure, ending: str = ""
) -> Effect:
    words = figure.words or ranged(figure.value, figure.low, figure.high, figure.unit)
    return Effect(effect, f"{effect.capitalize()} {words} ({figure.source or figure.status}){ending}", figure)


def _compare(new: Figure, old: Figure, *, would_win: bool) -> Effect:
    if new.unit == old.unit and new.interval.overlaps(old.interval):
        is_rounder = would_win and new.interval.width > 1.01 * old.interval.width
        return (
            _against("replaces", old, ", with which it agrees, but less precisely")
            if is_rounder
            else _against("confirms", old)
        )
    return (
        _against("replaces", old) if would_win else _against("contradicts", old, ", which would still stand")
    )


class _Standing:
    """What the warehouse holds now, to set proposals against."""

    def __init__(
        self, inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
    ) -> None:
        self._inputs, self._settled_vendors = inputs, settled_vendors
        self._market = {market_key(item.record): item for item in market if item.is_current}
        self._milestones = [row.record for row in standing(inputs, Milestone)]
        self._guidance: dict[tuple[str, Key], Statement] = {
            (vendor, statement.key): statement
            for vendor, settled in settled_vendors.items()
            for statement in sorted(
                (item for item in settled.outcomes if item.basis == "guidance"),
                key=lambda item: item.sourced.public_from,
            )
        }

    def effect(self, sourced: Sourced[Proposal]) -> Effect:
        record = sourced.record.record
        if isinstance(record, VendorFigure):
            return self._vendor_effect(Sourced(record, "user", sourced.recorded_at, f"{10**9}.1"))
        if isinstance(record, MarketFigure):
            return self._market_effect(record)
        return self._milestone_effect(record)

    def _vendor_effect(self, sourced: Sourced[VendorFigure]) -> Effect:
        row = sourced.record
        settled, new = (
            self._settled_vendors[row.vendor],
            stated_statement(Naming(self._inputs.catalog, row.vendor), sourced),
        )
        if row.basis == "guidance":
            old = self._guidance.get((row.vendor, new.key))
            return (
                _compare(new.figure, old.figure, would_win=sourced.public_from >= old.sourced.public_from)
                if old
                else Effect()
            )
        if old := settled.winners.get(new.key):
            trial = SettledVendor(settled.vendor, settled.calendar)
            pick_winners(trial, [old, new])
            return _compare(new.figure, old.figure, would_win=trial.winners.get(new.key) is new)
        worked_out = settled.levels.get((row.metric, new.key.span)) if row.measure == "level" else None
        return _against("replaces", worked_out, f", which is {worked_out.status}") if worked_out else Effect()

    def _market_effect(self, row: MarketFigure) -> Effect:
        old = self._market.get(market_key(row))
        if old is None:
            return Effect()
        dates = row.published_on, old.record.published_on
        is_later = dates[1] is None or (dates[0] is not None and last_day(dates[0]) >= last_day(dates[1]))
        return _compare(stated_figure(self._inputs.catalog.hedges, row, ""), old.figure, would_win=is_later)

    def _milestone_effect(self, row: Milestone) -> Effect:
        for old in self._milestones:
            if (old.stage, product_key(old.product)) == (row.stage, product_key(row.product)):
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


@dataclass(frozen=True)
class _UnreadRow:
    document_id: str
    sentence: str
    reason: str
    source: str
    source_url: str | None
    published_on: str | None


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
        item.sourced.recorded_at,
        decision.who if decision else None,
        decision.recorded_at if decision else None,
        decision.record.note if decision else None,
        decision.ledger_id if decision else None,
    )


def proposal_tables(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> list[Table]:
    queue = list(review_queue(inputs).values())
    sourced = _Standing(inputs, settled_vendors, market) if queue else None
    rows = [
        _row(position, item, sourced.effect(item.sourced) if sourced and item.state == "waiting" else None)
        for position, item in enumerate(queue, start=1)
    ]
    unread = {
        (row.place, row.sentence): _UnreadRow(
            document_id(row.place), row.sentence, row.reason, row.source, row.source_url, row.published_on
        )
        for row in (item.record for item in inputs.of(UnreadSentence))
    }
    return [
        Table("proposals", _ProposalRow, rows),
        Table("unread_sentences", _UnreadRow, list(unread.values())),
    ]
