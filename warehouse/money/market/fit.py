"""Each statement beside our figure: at the start, reconciled, and with that statement left out."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from warehouse.database.tables import Check
from warehouse.figures.figure import Figure
from warehouse.figures.wording import listed
from warehouse.money.market.conditions import Condition
from warehouse.money.market.problem import Conflict, Row
from warehouse.money.market.reconciled import Market
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label

_CHECK = "statement_holds"


class Fit(NamedTuple):
    words: str
    kind: str
    period: str
    quarter: str
    unit: str
    low: float | None
    high: float | None
    start_value: float | None
    model_value: float | None
    left_out_value: float | None
    outcome: Literal["agrees", "binds", "set_aside"]
    holds_at_start: bool
    holds_left_out: bool
    reason: str | None
    is_broken_by_edit: bool
    likely_low: float | None
    likely_high: float | None
    figure: Figure


def evidence_fit(market: Market) -> Iterator[Fit]:
    solution = market.solution
    owned = grouped(((n, row) for row in market.problem.rows for n in row.statements), lambda pair: pair[0])
    for number, item in enumerate(market.conditions):
        if item.kind == "identity":
            continue
        rows, conflict = [row for _, row in owned[number]], solution.set_aside.get(number)
        states = market.model.starts, solution.values, market.left_out.get(number, solution.values)
        start, ours, left_out = (_rounded(item.reading(values), item.unit) for values in states)
        likely_low, likely_high = (
            _rounded(end, item.unit) for end in market.likely_reading(item) or (None, None)
        )
        yield Fit(
            item.words,
            item.kind,
            item.span.label(),
            quarter_label(item.span.last),
            item.unit,
            item.low,
            item.high,
            start,
            _tied(item, rows, ours, states[1]),
            _tied(item, rows, left_out, states[2]),
            "set_aside" if conflict else "binds" if number in solution.pulls else "agrees",
            all(row.holds(states[0]) for row in rows),
            all(row.holds(states[2]) for row in rows),
            conflict and _reason(market, item, conflict),
            bool(conflict and conflict.is_from_edit),
            likely_low,
            likely_high,
            item.figure,
        )


def _rounded(value: float | None, unit: str) -> float | None:
    """Past the solver's own error, so that a figure at the end of a range is inside it."""
    return None if value is None else round(value, -2 if unit.isupper() else 5)


def _tied(item: Condition, rows: list[Row], place: float | None, values: list[float]) -> float | None:
    """Two sellers exactly the gap apart can be called tied or ordered, so the statement's word stands."""
    is_stated = item.kind == "rank" and item.high is not None and all(row.holds(values) for row in rows)
    return min(place, item.high) if is_stated and place and item.high else place


def set_aside(market: Market) -> dict[str, str]:
    """By figure ID, each statement that is set aside, in a sentence."""
    conflicts = ((market.conditions[n], conflict) for n, conflict in market.solution.set_aside.items())
    return {
        item.figure.figure_id: f"Set aside: {item.words}. {_reason(market, item, conflict)}"
        for item, conflict in conflicts
        if item.kind != "identity"
    }


def _reason(market: Market, item: Condition, conflict: Conflict) -> str:
    members = [item, *(market.conditions[number] for number in conflict.others)]
    causes = [f"the statement [{other.words}]" for other in members[1:]]
    if conflict.is_from_edit:
        causes = [f"your edit ({label})" for label in _edits(market, members)] + causes
    if not causes:
        return "It cannot hold with the sellers' bases, unless a line moves tenfold or more from its start."
    return f"It cannot hold together with {listed(causes)}."


def _edits(market: Market, members: list[Condition]) -> list[str]:
    """Those that the statements speak of, or else those in their quarters."""
    model = market.model
    sums = [floor for item in members for floor, _ in item.floors] + [item.equal for item in members]
    named = {index for part in sums if part for index, _ in part.terms}
    quarters = {model.unknowns[index].quarter for index in named} | set(members[0].span.quarters)
    near = [index for index in model.edits if model.unknowns[index].quarter in quarters]
    return list(dict.fromkeys(model.edits[index].label for index in [n for n in near if n in named] or near))


def fit_checks(market: Market) -> Iterator[Check]:
    sentences = set_aside(market)
    for item in market.conditions:
        if item.kind != "identity" and (detail := sentences.get(item.figure.figure_id)):
            subject, quarter = item.figure.figure_id, quarter_label(item.span.last)
            yield Check(_CHECK, subject, quarter, False, detail, "neither", "independent", item.figure)
    if not sentences and (count := sum(item.kind != "identity" for item in market.conditions)):
        yield Check(_CHECK, "market", None, True, f"All {count:,} statements about the market hold together.")
