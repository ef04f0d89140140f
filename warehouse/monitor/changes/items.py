"""Each figure, assumption, event and watch rule that one step changed."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeVar, cast, get_args

from warehouse.figures.figure import EVIDENCE_GRADES, Figure
from warehouse.figures.wording import amount, ranged
from warehouse.money.estimates import START
from warehouse.monitor.changes import entries
from warehouse.monitor.changes.causes import Cause
from warehouse.monitor.changes.entries import Entries, Entry, Topic
from warehouse.monitor.changes.states import State, Step
from warehouse.records.periods import quarter_index

T = TypeVar("T")
Action = Literal["new", "revised", "confirmed", "withdrawn"]


class Change(NamedTuple):
    cause: Cause
    action: Action
    topic: Topic
    subject: str
    label: str
    quarter: str | None
    before_words: str | None
    after_words: str | None
    before_value: float | None
    after_value: float | None
    unit: str | None
    status: str | None
    evidence: str | None
    source: str | None
    source_url: str | None
    published_on: str | None
    before_source: str | None
    ledger_id: str | None
    who: str | None
    figure_id: str | None
    rows: int = 1
    """How many changes it stands for: more than one for a run of routine ones."""


def changes_in(steps: list[Step]) -> list[Change]:
    """By cause; within one, by topic and then the newest quarter first."""
    changes, listed = [], _Listed()
    for step in steps:
        found = [
            _change(step.cause, action, old.get(key), new.get(key), present.get(key))
            for old, new, present in _compared(step, steps[-1].after, listed)
            for key in old | new
            if (action := _action(old.get(key), new.get(key)))
        ]
        changes += sorted(found, key=_order)
    return changes


def _order(change: Change) -> tuple[object, ...]:
    age = -quarter_index(change.quarter) if change.quarter else 0
    return get_args(Topic).index(change.topic), age, change.label


class _Listed:
    """One state ends a step, begins the next and may be the present, so each listing is made once."""

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Any] = {}

    def __call__(self, listing: Callable[..., T], *arguments: object) -> T:
        if (key := (listing, *map(id, arguments))) not in self._made:
            self._made[key] = listing(*arguments)
        return cast(T, self._made[key])


def _compared(step: Step, now: State, listed: _Listed) -> Iterator[list[Entries]]:
    """The entries of each kind before the step, after it, and at present."""
    states, catalog = (step.before, step.after, now), now.inputs.catalog
    for vendor, settled in step.after.settled_vendors.items():
        if settled is not step.before.settled_vendors[vendor]:
            yield [listed(entries.vendor_entries, catalog, side.settled_vendors[vendor]) for side in states]
    if step.before.market is not step.after.market:
        yield [listed(entries.market_entries, side) for side in states]
    for listing in (entries.estimate_entries, entries.driver_entries):
        yield [listed(listing, side) for side in states]
    for listing in (entries.event_entries, entries.watch_entries):
        yield [listed(listing, step.before), listed(listing, step.after), {}]
    was, after = listed(entries.assumption_entries, step.before, step.after)
    yield [was, after, listed(entries.assumption_entries, step.before, now)[1]]


def _action(old: Entry | None, new: Entry | None) -> Action | None:
    if old is None or new is None:
        return "withdrawn" if old else "new"
    if old.figure is None or new.figure is None:
        return "revised" if old.words != new.words or _record(old) != _record(new) else None
    if new.topic == "assumption":
        return "revised" if _terms(old) != _terms(new) else None
    if new.topic == "estimate":
        return "revised" if _is_notable(old.figure, new.figure) else None
    if not _same_number(old.figure, new.figure):
        return "revised"
    return "confirmed" if _grade(new.figure) < _grade(old.figure) else None


def _record(entry: Entry) -> object:
    """Any detail counts in the user's own row, but not in a document that was merely fetched again."""
    return entry.sourced.record if entry.sourced and entry.sourced.origin == "user" else None


def _terms(entry: Entry) -> object:
    """Reviewing an assumption, or cutting its period in two, changes no figure."""
    assert entry.sourced
    return entry.sourced.record.model_dump(
        exclude={"set_on", "rationale", "basis", "from_quarter", "to_quarter"}
    )


def _same_number(old: Figure, new: Figure) -> bool:
    """Two copies of one fact may differ in precision, so a range counts only for a hedge or an estimate."""
    if old.unit != new.unit or abs(old.value - new.value) > 1e-9 * abs(old.value):
        return False
    is_rounding = not (old.hedged or new.hedged or "estimated" in (old.status, new.status))
    return is_rounding or ranged(*old.interval, old.unit) == ranged(*new.interval, new.unit)


def _is_notable(old: Figure, new: Figure) -> bool:
    """One statement moves every reconciled line a little, so those are listed only from a hundredth."""
    if "estimated" == old.status == new.status and new.inputs[0].figure_id.startswith(START):
        return abs(new.value - old.value) > 0.01 * old.value
    return not _same_number(old, new)


def _grade(figure: Figure) -> int:
    return EVIDENCE_GRADES.index(figure.evidence or "unverified")


def _change(cause: Cause, action: Action, old: Entry | None, new: Entry | None, now: Entry | None) -> Change:
    shown = new or old
    assert shown
    was, figure = old and old.figure, new and new.figure
    before_words, after_words = old and old.words, new and new.words
    if was and figure and before_words == after_words and was.value != figure.value:
        before_words, after_words = _told_apart(was, figure)
    # A row that an undo took away is named, where no row of the user's took its place.
    sourced = next(
        (side.sourced for side in (new, old) if side and side.sourced and side.sourced.ledger_id), None
    )
    is_current = figure and now and now.figure and now.figure.interval == figure.interval
    return Change(
        cause,
        action,
        shown.topic,
        shown.subject,
        shown.label,
        shown.quarter,
        before_words,
        after_words,
        was.value if was else None,
        figure.value if figure else None,
        shown.figure.unit if shown.figure else None,
        shown.figure.status if shown.figure else None,
        _cited(shown, "evidence"),
        _cited(shown, "source"),
        _cited(shown, "source_url"),
        _cited(shown, "published_on"),
        _cited(old, "source"),
        sourced.ledger_id if sourced else None,
        sourced.who if sourced else None,
        now.figure.figure_id if is_current and now and now.figure else None,
    )


def _told_apart(old: Figure, new: Figure) -> tuple[str, str]:
    for digits in range(3, 12):
        texts = amount(old.value, old.unit, digits), amount(new.value, new.unit, digits)
        if texts[0] != texts[1]:
            return texts
    return f"{old.value:,.0f} {old.unit}", f"{new.value:,.0f} {new.unit}"


def _cited(entry: Entry | None, name: str) -> str | None:
    origin = entry and (entry.figure or (entry.sourced and entry.sourced.record))
    return getattr(origin, name, None)
