"""Everything that a state holds, as entries that can be compared with another state's."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.figures.wording import in_words
from warehouse.money.assumptions import Assumption, describe, span_words, subject_of
from warehouse.monitor.changes.states import State
from warehouse.monitor.watch.states import judge_rules
from warehouse.records.entered import (
    Allocation,
    Deployment,
    ExchangeRate,
    MarketFigure,
    Milestone,
    Price,
    Record,
    Signal,
    SupplyLink,
)
from warehouse.records.extracted import Top500Count
from warehouse.records.periods import Span, last_day, quarter_label, quarter_of
from warehouse.records.provenance import Sourced
from warehouse.settle.events import IDENTITY, identity, standing
from warehouse.settle.market import market_key
from warehouse.settle.vendors.settled import SettledVendor, Statement, level_key

Topic = Literal[
    "watch_rule",
    "assumption",
    "vendor_figure",
    "market_figure",
    "guidance",
    "signal",
    "milestone",
    "deployment",
    "estimate",
    "top500_count",
    "price",
    "exchange_rate",
]
"""In the order in which a reader wants them."""
_TOPICS = {
    "supply": "supply",
    "infiniband_demand": "InfiniBand demand",
    "fabric_choice": "the choice of fabric",
}


class Entry(NamedTuple):
    topic: Topic
    subject: str
    label: str
    quarter: str | None
    text: str | None
    """None where the figure says it."""
    figure: Figure | None = None
    sourced: Sourced[Record] | None = None

    @property
    def words(self) -> str | None:
        return in_words(self.figure) if self.figure and self.text is None else self.text


Entries = dict[tuple[object, ...], Entry]
_Share = Assumption[Allocation] | Assumption[SupplyLink]


def _of_figure(
    topic: Topic, subject: str, quarter: str, figure: Figure, sourced: Sourced[Record] | None
) -> Entry:
    return Entry(topic, subject, figure.label, quarter, None, figure, sourced)


def vendor_entries(catalog: Catalog, settled: SettledVendor) -> Entries:
    """Each quarter's levels, what else was stated, and the latest guidance for each period."""
    entries: Entries = {}
    earliest = quarter_of(catalog.xbrl.since)

    def add(
        topic: Topic, key: tuple[object, ...], span: Span, figure: Figure, said: Statement | None
    ) -> None:
        sourced = said.sourced if said else None
        if settled.calendar.to_calendar(span.last) >= earliest or (sourced and sourced.origin == "user"):
            entry = _of_figure(topic, settled.vendor, settled.quarter_label(span.last), figure, sourced)
            entries[topic, *key] = (
                entry._replace(label=f"{entry.label} (guidance)") if topic == "guidance" else entry
            )

    for item, outcome in settled.outcomes.items():
        # A filed year to date only serves to work out a quarter.
        if outcome == "won" and not (item.vintage and item.key.span.length in (2, 3)) and not item.made_from:
            add("vendor_figure", item.key, item.key.span, item.figure, item)
    for (metric, span), figure in settled.levels.items():
        if span.length == 1:
            winner = settled.winners.get(key := level_key(metric, span))
            add("vendor_figure", key, span, figure, winner)
    guidance = [item for item, outcome in settled.outcomes.items() if outcome == "guidance"]
    for item in sorted(guidance, key=lambda item: (item.sourced.public_from, item.sourced.sequence)):
        add("guidance", item.key, item.key.span, item.figure, item)
    return entries


def market_entries(state: State) -> Entries:
    holders = {id(sourced.record): sourced for sourced in state.inputs.of(MarketFigure)}
    entries: Entries = {}
    for item in state.market:
        if item.is_current:
            row = item.record
            quarter, sourced = quarter_label(item.span.last), holders[id(row)]
            entry = _of_figure("market_figure", row.publisher, quarter, item.figure, sourced)
            label = f"{entry.label} (forecast)" if row.is_forecast else entry.label
            entries[market_key(row)] = entry._replace(label=label)
    return entries


def estimate_entries(state: State) -> Entries:
    return {
        (line.figure.figure_id,): _of_figure("estimate", line.record.vendor, money.label, line.figure, None)
        for money in state.money.quarters.values()
        for line in money.estimates
    }


def assumption_entries(before: State, after: State) -> tuple[Entries, Entries]:
    """Each side's shares, cut at every quarter where either side steps, so that like is set against like."""
    sides: list[list[_Share]] = [[*state.money.allocations, *state.money.links] for state in (before, after)]
    steps: dict[tuple[str, ...], set[int]] = {}
    for row in (*sides[0], *sides[1]):
        steps.setdefault(subject_of(row.record), set()).update((row.span.first, row.span.last + 1))

    def pieces(
        row: _Share,
    ) -> Iterator[tuple[tuple[object, ...], Entry]]:
        record, subject = row.record, subject_of(row.record)
        cuts = sorted(cut for cut in steps[subject] if row.span.first <= cut <= row.span.last + 1)
        for first, following in pairwise(cuts):
            label = f"{describe(after.inputs.catalog, record)}, {span_words(Span(first, following - 1))}"
            words = f"{record.mid_pct:f}% ({record.low_pct:f} to {record.high_pct:f})"
            entry = Entry(
                "assumption", record.vendor, label, quarter_label(first), words, row.figure, row.sourced
            )
            yield (*subject, first), entry

    old, new = ({key: entry for row in side for key, entry in pieces(row)} for side in sides)
    return old, new


def watch_entries(state: State) -> Entries:
    judged = judge_rules(state.inputs, state.settled_vendors, state.market)
    return {
        (slug,): Entry("watch_rule", slug, item.rule.title, None, item.state.replace("_", " "))
        for slug, item in judged.items()
    }


def event_entries(state: State) -> Entries:
    return {
        (model.kind, *identity(sourced.record)): _event(state.inputs.catalog, sourced.record)._replace(
            sourced=sourced
        )
        for model in IDENTITY
        for sourced in standing(state.inputs, model)
    }


def _event(catalog: Catalog, row: Record) -> Entry:
    def quarter(partial_date: str | None) -> str | None:
        return partial_date and quarter_label(quarter_of(last_day(partial_date)))

    match row:
        case Signal():
            label = f"{catalog.label(row.publisher)} on {_TOPICS[row.topic]}, {row.published_on}"
            return Entry(
                "signal", row.publisher, label, quarter(row.published_on), row.reading.replace("_", " ")
            )
        case Milestone():
            words = f"{catalog.noun(row.stage)}, {row.date}"
            return Entry(
                "milestone", row.organisation, f"{row.organisation}: {row.product}", quarter(row.date), words
            )
        case Deployment():
            size = f", {row.accelerators:,} accelerators" if row.accelerators else ""
            words = f"{catalog.label(row.fabric)}, {row.status}, {row.date}{size}"
            return Entry(
                "deployment", row.operator, f"{row.operator}: {row.cluster}", quarter(row.date), words
            )
        case Price():
            words = f"${row.price_low_usd:,f} to ${row.price_high_usd:,f}"
            return Entry("price", row.part, f"Price of {row.part}", quarter(row.priced_on), words)
        case ExchangeRate():
            label = f"{row.currency} to one US dollar, {row.quarter}"
            return Entry("exchange_rate", row.currency, label, row.quarter, f"{row.per_usd:f}")
    assert isinstance(row, Top500Count)
    label = f"TOP500 of {row.edition}: {catalog.label(row.family)}"
    return Entry("top500_count", "top500", label, quarter(row.edition), f"{row.systems} systems")
