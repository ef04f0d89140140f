"""The winner rule: one statement stands per metric, measure, `of` and period."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.fields import period_span
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure
from warehouse.settle.succession import (
    adds_nothing,
    entered_alike,
    is_better_evidenced,
    only_repeats,
    only_rounds,
)
from warehouse.settle.vendors.gaps import GapFiller
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, Outcome, Rank, SettledVendor, Statement


def key_of(catalog: Catalog, row: VendorFigure) -> Key:
    """A balance belongs to the quarter that it ends, whatever period it was given for."""
    span, metric = period_span(row.period), catalog.metrics.get(row.metric)
    is_balance = metric and metric.kind == "balance"
    return Key(row.metric, row.measure, row.of, Span.single(span.last) if is_balance else span)


def stated_statement(naming: Naming, sourced: Sourced[VendorFigure]) -> Statement:
    row, metric = sourced.record, naming.catalog.metrics[sourced.record.metric]
    key = key_of(naming.catalog, row)
    if sourced.origin == "starter":
        rank = Rank[row.evidence.upper()]
    else:
        rank = Rank.OVERRIDE if sourced.override else Rank.USER
    figure = stated_figure(naming.catalog.hedges, row, naming.key_label(key), signed=metric.signed)
    return Statement(key, figure, rank, sourced, row.basis, row.qualifier, period_end=row.period_end)


def pick_winners(settled: SettledVendor, statements: Iterable[Statement]) -> None:
    rivals: dict[Key, list[Statement]] = defaultdict(list)
    for statement in statements:
        if statement.basis == "guidance":
            settled.outcomes[statement] = "guidance"
        else:
            rivals[statement.key].append(statement)
    # What was worked out from a filed level falls with it when the user overrides that level.
    fallen = {key for key, group in rivals.items() if any(item.rank == Rank.OVERRIDE for item in group)}
    for key, group in list(rivals.items()) if fallen else ():
        for statement in [item for item in group if fallen.intersection(item.made_from)]:
            settled.outcomes[statement] = "outranked"
            group.remove(statement)
            fallen.add(key)
    for key, group in rivals.items():
        if group:
            settled.winners[key] = _pick(settled.outcomes, group)


def yield_to_derived(naming: Naming, settled: SettledVendor) -> None:
    """An entered level that only rounds or repeats what the other levels add up to, or leave, gives way."""
    families = [{whole, *parts} for whole, parts in naming.catalog.identities(settled.vendor)]
    years = grouped(
        (item for key, item in settled.winners.items() if key.measure == "level"),
        lambda item: item.key.span.last // 4,
    )
    for levels in years.values():
        # A sum or a difference is no narrower than any of its terms, so most levels need no trial.
        levels.sort(key=_width)
        narrowest = _width(levels[0])
        # What filings alone give ranks as filed, and has won already.
        is_graded = any(item.figure.evidence in ("primary", "secondary") for item in levels)
        for statement in reversed(levels):
            figure, metric, width = statement.figure, statement.key.metric, _width(statement)
            if statement.rank != Rank.USER or not (is_graded or width > narrowest):
                continue
            kin = {metric}.union(*(family for family in families if metric in family))
            rivals = [item for item in levels if item.key.metric in kin and item.key in settled.winners]
            narrower = [item for item in rivals if _width(item) < width]
            better = [item for item in rivals if is_graded and is_better_evidenced(item.figure, figure)]
            if (derived := _result_of(naming, settled, statement, narrower)) and only_rounds(figure, derived):
                settled.outcomes[statement] = "rounder"
            elif (derived := _result_of(naming, settled, statement, better)) and only_repeats(
                figure, derived
            ):
                settled.outcomes[statement] = "repeated"
            else:
                continue
            del settled.winners[statement.key]


def _width(statement: Statement) -> int:
    return round(statement.figure.interval.width)


def _result_of(
    naming: Naming, settled: SettledVendor, statement: Statement, terms: list[Statement]
) -> Figure | None:
    """What the terms alone give for the statement's level."""
    if len(terms) < 2:
        return None
    levels = {(item.key.metric, item.key.span): item.figure for item in terms}
    winners = {item.key: item for item in terms}
    trial = replace(
        settled, winners=winners, levels=levels, spare_bridges=[], withheld=dict(settled.withheld)
    )
    GapFiller(naming, trial).run()
    return trial.levels.get((statement.key.metric, statement.key.span))


def winner_among(naming: Naming, rows: Sequence[Sourced[VendorFigure]], filed: Statement | None) -> Statement:
    """The winner on one key; of guidance, the piece that is current."""
    if rows[0].record.basis == "guidance":
        return _latest_guidance([stated_statement(naming, row) for row in rows])
    if len(rows) > 1 and entered_alike(rows):
        rows = [max(rows, key=_recency)]
    return _pick({}, [*filter(None, [filed]), *(stated_statement(naming, row) for row in rows)])


def current_guidance(settled: SettledVendor) -> dict[Key, Statement]:
    """All guidance is kept, and one piece on each key is current."""
    guidance = (item for item, outcome in settled.outcomes.items() if outcome == "guidance")
    return {key: _latest_guidance(group) for key, group in grouped(guidance, lambda item: item.key).items()}


def _latest_guidance(group: list[Statement]) -> Statement:
    def order(item: Statement) -> tuple[object, ...]:
        # Guidance with no date is not known to be newer, however lately it was entered.
        is_dated = item.figure.published_on is not None
        return item.sourced.override, is_dated, _recency(item.sourced)

    current, *later = sorted(group, key=order)
    for item in later:
        # On a later day, a rounder figure may be a raise or a cut, and the same one is reaffirmed.
        is_same_day = item.figure.published_on == current.figure.published_on
        if item.sourced.override or not (is_same_day and adds_nothing(item.figure, current.figure)):
            current = item
    return current


def _pick(outcomes: dict[Statement, Outcome], group: list[Statement]) -> Statement:
    winner, *later = sorted(group, key=_order) if len(group) > 1 else group
    for statement in later:
        if _yields_to_precision(statement, winner) and only_rounds(statement.figure, winner.figure):
            outcomes[statement] = "rounder"
        elif statement.rank < Rank.FILED and only_repeats(statement.figure, winner.figure):
            outcomes[statement] = "repeated"
        else:
            outcomes[winner] = "restated" if statement.rank == winner.rank else "outranked"
            winner = statement
    outcomes[winner] = "won"
    return winner


def _yields_to_precision(statement: Statement, winner: Statement) -> bool:
    """An override is deliberate, and a filing is the record that other statements are checked against."""
    return statement.rank < Rank.FILED or statement.rank == winner.rank == Rank.FILED


def _order(statement: Statement) -> tuple[object, ...]:
    return statement.rank, _recency(statement.sourced), statement.figure.figure_id


def _recency(row: Sourced[Record]) -> tuple[object, ...]:
    # An override is a decision, not a publication: the last one made stands.
    return None if row.override else row.public_from, row.sequence
