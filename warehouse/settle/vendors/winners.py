"""The winner rule: one statement stands per metric, measure, `of` and period."""

from collections import defaultdict
from collections.abc import Iterable

from warehouse.records.entered import VendorFigure
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, Rank, SettledVendor, Statement


def stated_statement(naming: Naming, sourced: Sourced[VendorFigure]) -> Statement:
    row, metric = sourced.record, naming.catalog.metrics[sourced.record.metric]
    span = Span.parse(row.period)
    key = Key(row.metric, row.measure, row.of, Span.single(span.last) if metric.kind == "balance" else span)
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
            settled.winners[key] = _pick(settled, group)


def _pick(settled: SettledVendor, group: list[Statement]) -> Statement:
    winner, *later = sorted(group, key=_order) if len(group) > 1 else group
    for statement in later:
        if statement.rank == winner.rank != Rank.OVERRIDE and _only_rounds(statement, winner):
            settled.outcomes[statement] = "rounder"
        else:
            settled.outcomes[winner] = "restated" if statement.rank == winner.rank else "outranked"
            winner = statement
    settled.outcomes[winner] = "won"
    return winner


def _order(statement: Statement) -> tuple[object, ...]:
    sourced = statement.sourced
    # An override is a decision, not a publication: the last one made stands.
    published = None if statement.rank == Rank.OVERRIDE else sourced.public_from
    return statement.rank, published, sourced.sequence, statement.figure.figure_id


def _only_rounds(later: Statement, earlier: Statement) -> bool:
    new, old = later.figure, earlier.figure
    return (
        new.unit == old.unit
        and new.interval.width > old.interval.width * 1.01
        and new.low <= old.value <= new.high
    )
