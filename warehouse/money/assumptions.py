"""Which allocations, supply links and pools are in force, and whether an edit to them may be stored.

The user's later rows lie over earlier ones and the starter's, for the quarters that they cover.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import pairwise
from typing import Generic, TypeVar

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import listed
from warehouse.home.cache import digest
from warehouse.money.market.settings import market_settings
from warehouse.records.assumed import Allocation, Assumed, Pool, SupplyLink
from warehouse.records.entered import Record
from warehouse.records.fields import YEARS
from warehouse.records.fiscal import DAYS_IN_QUARTER
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_index, quarter_label
from warehouse.records.provenance import Sourced
from warehouse.settle.giving_way import displaces
from warehouse.stores.inputs import Inputs

A = TypeVar("A", Allocation, SupplyLink, Pool)
OPEN_END = YEARS.stop * 4
"""The last quarter of a row with no `to_quarter`."""
STALE_AFTER_DAYS = 2 * DAYS_IN_QUARTER


@dataclass(frozen=True, slots=True)
class Assumption(Generic[A]):
    """A row, over one stretch of calendar quarters in which no later row covers it."""

    sourced: Sourced[A]
    span: Span
    figure: Figure
    """The share, in percent."""

    @property
    def record(self) -> A:
        return self.sourced.record

    @property
    def is_typed(self) -> bool:
        """A user's edit stands as typed, unless it asks to be reconciled."""
        return self.sourced.origin == "user" and not getattr(self.record, "reconcile", False)

    def is_stale(self, today: date) -> bool:
        return (today - self.record.set_on).days > STALE_AFTER_DAYS


Share = Assumption[Allocation] | Assumption[SupplyLink] | Assumption[Pool]


def subject_of(record: Assumed) -> tuple[str, ...]:
    """Rows with one subject replace each other."""
    if isinstance(record, Pool):
        return (record.pool,)
    return record.vendor, record.line, *([record.supplier] if isinstance(record, SupplyLink) else [])


def span_of(record: Assumed) -> Span:
    last = quarter_index(record.to_quarter) if record.to_quarter else OPEN_END
    return Span(quarter_index(record.from_quarter), last)


def span_words(span: Span) -> str:
    if span.last == OPEN_END:
        return f"from {quarter_label(span.first)}"
    return f"in {quarter_label(span.first)}" + (f" to {quarter_label(span.last)}" if span.length > 1 else "")


def describe(catalog: Catalog, record: Assumed) -> str:
    if isinstance(record, Pool):
        market = catalog.label(market_settings(catalog).pools[record.pool].of)
        relation = "ratio to" if record.pool == "optics" else "share of"
        return f"{catalog.label(record.pool)} as a {relation} {market}"
    line = f"{catalog.label(record.vendor)}: {catalog.label(record.line)}"
    if isinstance(record, SupplyLink):
        return f"{line} passed on to {catalog.label(record.supplier)}"
    return f"{line} as a share of {catalog.label(record.base)}"


def in_force(inputs: Inputs, model: type[A]) -> list[Assumption[A]]:
    layers: dict[tuple[str, ...], list[Assumption[A]]] = defaultdict(list)
    for sourced in sorted(inputs.of(model), key=lambda row: (row.origin == "user", row.sequence)):
        top = Assumption(sourced, span_of(sourced.record), _figure(inputs.catalog, sourced))
        subject = subject_of(sourced.record)
        layers[subject] = [rest for below in layers[subject] for rest in _uncovered(below, top.span)]
        layers[subject].append(top)
        if subject[0] in inputs.catalog.later["assumptions"]:
            for rows in layers.values():
                for below in [row for row in rows if displaces(sourced, row.sourced)]:
                    rows.remove(below)
                    rows += _uncovered(below, top.span)
    return [row for rows in layers.values() for row in sorted(rows, key=lambda row: row.span)]


def covering(assumptions: Iterable[Assumption[A]], quarter: int) -> list[Assumption[A]]:
    return [row for row in assumptions if row.span.first <= quarter <= row.span.last]


def _uncovered(below: Assumption[A], cover: Span) -> list[Assumption[A]]:
    first, last = below.span
    sides = Span(first, min(last, cover.first - 1)), Span(max(first, cover.last + 1), last)
    return [Assumption(below.sourced, side, below.figure) for side in sides if side.length > 0]


def _figure(catalog: Catalog, sourced: Sourced[A]) -> Figure:
    row = sourced.record
    # Left out at its default, so that a row stored without that column keeps its ID.
    unsaid = None if getattr(row, "reconcile", False) else {"reconcile"}
    return Figure(
        f"assumed.{digest(row.kind, row.model_dump_json(exclude_none=True, exclude=unsaid))[:12]}",
        f"{describe(catalog, row)}, {span_words(span_of(row))}",
        Interval(float(row.mid_pct), float(row.low_pct), float(row.high_pct)),
        "percent",
        "estimated",
        None,
        f"assumed ({row.basis})",
        source="Your assumption" if sourced.origin == "user" else "Starter assumption (model-made)",
        published_on=row.set_on.isoformat(),
        note=row.rationale,
        is_edited=sourced.origin == "user",
    )


def lines_within(catalog: Catalog, allocations: Sequence[Allocation], line: str) -> set[str]:
    """Every metric that lies inside a line, by one vendor's allocations and the catalog's identities."""
    parts: dict[str, list[str]] = defaultdict(list)
    for row in allocations:
        parts[row.base].append(row.line)
    if allocations[0].vendor in catalog.vendors:
        for whole, lines in catalog.identities(allocations[0].vendor):
            parts[whole] += lines
    found: set[str] = set()
    pending = list(parts[line])
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            pending += parts[part]
    return found


def assumption_problems(inputs: Inputs, new_records: Iterable[Record]) -> list[str]:
    """Why these records, stored as one edit, must be refused. Records of other kinds are passed over."""
    edit = [row for row in dict.fromkeys(new_records) if isinstance(row, Assumed)]
    if not edit:
        return []
    if problems := [*_unknown_names(inputs.catalog, edit), *_overlaps(inputs.catalog, edit)]:
        return list(dict.fromkeys(problems))
    after = with_edit(inputs, edit)
    return [*new_faults(inputs, after), *_idle_links(after, edit)]


def with_edit(inputs: Inputs, edit: Sequence[Record]) -> Inputs:
    """As if these rows were the ledger's next entry."""
    entry = max((row.sequence[0] for row in inputs.history if row.ledger_id), default=0) + 1
    now = datetime.now(UTC)
    # The ledger writes out every default, and a row from before `reconcile` is known by its lack.
    edit = [
        row.model_copy(update={"reconcile": row.reconcile}) if isinstance(row, Allocation) else row
        for row in edit
    ]
    return inputs.with_rows(
        [Sourced(row, "user", now, f"{entry}.{n}") for n, row in enumerate(edit, start=1)]
    )


def new_faults(before: Inputs, after: Inputs) -> list[str]:
    """What a change would break. A fault that is there already does not block an edit elsewhere."""
    known = list(faults(before))
    return [
        f"{fault.text} {span_words(fault.span)}."
        for fault in faults(after)
        if not any(fault.text == old.text and _overlap(fault.span, old.span) == fault.span for old in known)
    ]


@dataclass(frozen=True, slots=True)
class Fault:
    vendor: str
    span: Span
    text: str


def faults(inputs: Inputs) -> Iterator[Fault]:
    """Where the rows in force would count a dollar twice. An undo or an upgrade can leave them so."""
    catalog = inputs.catalog
    for vendor, span, allocations in _stretches(in_force(inputs, Allocation)):
        for text in (*_overdrawn_bases(catalog, allocations), *_nested_lines(catalog, allocations)):
            yield Fault(vendor, span, f"{catalog.label(vendor)}: {text}")
    for vendor, span, links in _stretches(in_force(inputs, SupplyLink)):
        for line in dict.fromkeys(link.line for link in links):
            mids = {link.supplier: link.mid_pct for link in links if link.line == line}
            for text in _over_100(catalog, f"passed on from {catalog.label(line)}", mids):
                yield Fault(vendor, span, f"{catalog.label(vendor)}: {text}")


def _overlap(one: Span, other: Span) -> Span | None:
    shared = Span(max(one.first, other.first), min(one.last, other.last))
    return shared if shared.length > 0 else None


def _stretches(assumptions: list[Assumption[A]]) -> Iterator[tuple[str, Span, list[A]]]:
    """Each vendor's rows, for each run of quarters in which none of them changes."""
    for vendor, own in grouped(assumptions, lambda row: subject_of(row.record)[0]).items():
        edges = sorted({edge for row in own for edge in (row.span.first, row.span.last + 1)})
        for first, following in pairwise(edges):
            if rows := covering(own, first):
                yield vendor, Span(first, following - 1), [row.record for row in rows]


def _overdrawn_bases(catalog: Catalog, allocations: list[Allocation]) -> Iterator[str]:
    for base, rows in grouped(allocations, lambda row: row.base).items():
        yield from _over_100(catalog, f"of {catalog.label(base)}", {row.line: row.mid_pct for row in rows})


def _over_100(catalog: Catalog, whose: str, mids: dict[str, Decimal]) -> Iterator[str]:
    if (total := sum(mids.values())) > 100:
        parts = listed([f"{catalog.label(name)} {mid:f}%" for name, mid in sorted(mids.items())])
        yield f"the mids {whose} ({parts}) add up to {total:f}%, which passes 100%"


def _nested_lines(catalog: Catalog, allocations: list[Allocation]) -> Iterator[str]:
    paid = {row.line for row in allocations if row.fabric}
    for row in allocations:
        within = lines_within(catalog, allocations, row.line)
        if row.line in within:
            yield f"{catalog.label(row.line)} would be a share of one of its own parts"
        elif row.fabric and (twice := sorted(within & paid)):
            names = listed([catalog.label(line) for line in twice])
            yield f"{catalog.label(row.line)} has a fabric and contains {names}, which would be counted twice"


def _unknown_names(catalog: Catalog, edit: list[Assumed]) -> Iterator[str]:
    pools = market_settings(catalog).pools
    for row in edit:
        if isinstance(row, Pool):
            if row.of not in (None, pools[row.pool].of):
                yield f"The pool {row.pool} is measured against {pools[row.pool].of}, not {row.of}."
            continue
        if row.vendor not in catalog.vendors and not _is_from_a_pool(catalog, row):
            yield f"No vendor is called {row.vendor!r}. `fabricscope vendor list` shows them."
        for metric in (row.line, row.base) if isinstance(row, Allocation) else (row.line,):
            if metric not in catalog.metrics:
                yield f"No metric is called {metric!r}. Add it to the catalog first."
            elif catalog.metrics[metric].kind != "flow":
                yield f"{catalog.label(metric)} is a balance, and only revenue can be allocated."
        if isinstance(row, SupplyLink):
            if row.supplier not in catalog.vendors and row.supplier not in catalog.groups:
                yield f"No vendor or group is called {row.supplier!r}. Add it to the catalog first."
            elif row.supplier == row.vendor:
                yield f"{catalog.label(row.vendor)} cannot be its own supplier."


def _is_from_a_pool(catalog: Catalog, row: Allocation | SupplyLink) -> bool:
    lines = {(entry.seller, entry.line) for entry in market_settings(catalog).pools.values()}
    return isinstance(row, SupplyLink) and (row.vendor, row.line) in lines


def _overlaps(catalog: Catalog, edit: list[Assumed]) -> Iterator[str]:
    ordered = sorted(edit, key=lambda row: (subject_of(row), span_of(row)))
    for one, other in pairwise(ordered):
        if subject_of(one) == subject_of(other) and (shared := _overlap(span_of(one), span_of(other))):
            yield f"{describe(catalog, one)}: two rows of this edit overlap {span_words(shared)}."


def _idle_links(inputs: Inputs, edit: list[Assumed]) -> Iterator[str]:
    direct = [row for row in in_force(inputs, Allocation) if row.record.tier == "direct"]
    for link in edit:
        if (
            isinstance(link, SupplyLink)
            and not _is_from_a_pool(inputs.catalog, link)
            and not any(
                subject_of(row.record) == (link.vendor, link.line) and _overlap(row.span, span_of(link))
                for row in direct
            )
        ):
            yield (
                f"{describe(inputs.catalog, link)}: only buyer spend is passed on, and this line has no "
                f"direct allocation {span_words(span_of(link))}. Add that first."
            )
