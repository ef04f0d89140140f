"""What accepting a proposal would confirm, replace or contradict, and which proposals conflict."""

from collections.abc import Hashable, Mapping
from datetime import datetime, time
from itertools import permutations
from typing import Literal, NamedTuple

from warehouse.figures.figure import Figure
from warehouse.figures.wording import amount, in_words, ranged
from warehouse.records.entered import MarketFigure, Milestone, VendorFigure
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, last_day
from warehouse.records.proposals import Proposal, ProposedRecord, product_key
from warehouse.records.provenance import Sourced
from warehouse.settle.events import standing
from warehouse.settle.succession import adds_nothing, only_rounds
from warehouse.settle.trial import Trial, agrees, rows_by_topic, settle_topic, topic_of
from warehouse.settle.vendors.implied import level_or_sum
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor, level_key
from warehouse.settle.vendors.winners import key_of
from warehouse.stores.inputs import Inputs

_SAME_EVENT_DAYS = 92


class Effect(NamedTuple):
    effect: Literal["new", "confirms", "replaces", "contradicts"] = "new"
    detail: str | None = None
    figure: Figure | None = None
    sharpens: bool = False
    """Whether it confirms a figure, and would still move it or narrow its range."""

    @property
    def only_confirms(self) -> bool:
        return self.effect == "confirms" and not self.sharpens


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
    if would_win and new.interval != old.interval:
        return _against("confirms", new, old, ", and would take its place")._replace(sharpens=True)
    return _against("confirms", new, old)


class Acceptance:
    """The trial of each proposal alone."""

    def __init__(self, inputs: Inputs, settled_vendors: dict[str, SettledVendor]) -> None:
        self._inputs, self._settled_vendors = inputs, settled_vendors
        self._trial = Trial(inputs, rows_by_topic(inputs, (VendorFigure, MarketFigure)), settled_vendors)
        milestones = (row.record for row in standing(inputs, Milestone))
        self._milestones = grouped(milestones, lambda row: (row.stage, product_key(row.product)))

    def effect(self, record: ProposedRecord) -> Effect:
        if isinstance(record, Milestone):
            return self._milestone_effect(record)
        row = _as_entered(self._inputs, record)
        topic = topic_of(self._inputs.catalog, record)
        new, before = figure_of(self._inputs, record), self._trial.before(topic)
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
        is_no_news = old.status == "derived" and adds_nothing(new, old)
        if quarters_stand or is_no_news or (old.evidence == "filed" and agrees(new, old)):
            return _compare(new, old, would_win=False)
        if (metric, span) in settled.levels:
            ending = f", which is {old.status}" + ", and more precise" * only_rounds(new, old)
            return _against("replaces", new, old, ending)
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


def _as_entered(inputs: Inputs, record: ProposedRecord) -> Sourced[ProposedRecord]:
    """As if it were the ledger's next entry."""
    return Sourced(record, "user", datetime.combine(inputs.today, time()).astimezone(), f"{10**9}.1")


def conflicts(inputs: Inputs, proposals: Mapping[str, Proposal]) -> dict[str, list[str]]:
    """By ID, the others that give the same thing a figure which cannot also be right."""

    def question(proposal_id: str) -> Hashable:
        record = proposals[proposal_id].record
        # Guidance and research firms' figures are revised, so two documents may rightly differ.
        is_final = isinstance(record, VendorFigure) and record.basis != "guidance"
        return topic_of(inputs.catalog, record), None if is_final else proposals[proposal_id].place

    stated = (key for key, item in proposals.items() if not isinstance(item.record, Milestone))
    found: dict[str, list[str]] = {}
    for group in grouped(stated, question).values():
        figures = {key: figure_of(inputs, proposals[key].record) for key in group} if len(group) > 1 else {}
        for one, other in permutations(figures, 2):
            if not agrees(figures[one], figures[other]):
                found.setdefault(one, []).append(other)
    return found


def figure_of(inputs: Inputs, record: ProposedRecord) -> Figure:
    figure = settle_topic(inputs, [_as_entered(inputs, record)]).figure
    assert figure, "a milestone states no figure"
    return figure
