"""Everything that a state holds, as entries that can be compared with another state's."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, cast

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.figures.wording import in_words
from warehouse.money.assumptions import Share, describe, span_words, subject_of
from warehouse.monitor.changes.states import State
from warehouse.monitor.watch.states import judge_rules
from warehouse.outlook.drivers import drivers_in_force
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import Deployment, ExchangeRate, MarketFigure, Milestone, Price, Record, Signal
from warehouse.records.extracted import Top500Count
from warehouse.records.periods import Span, last_day, quarter_label, quarter_of
from warehouse.records.provenance import Sourced
from warehouse.settle.events import IDENTITY, standing_by_identity
from warehouse.settle.market import market_key
from warehouse.settle.vendors.settled import SettledVendor, Statement, level_key
from warehouse.settle.vendors.winners import current_guidance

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


def vendor_entries(catalog: Catalog, settled: SettledVendor) -> Entries:
    """Each quarter's levels, what else was stated, and the latest guidance for each period."""
    entries: Entries = {}
    earliest = quarter_of(catalog.xbrl.since)

    def add(
        topic: Topic, key: tuple[object, ...], span: Span, figure: Figure, said: Statement | None
    ) -> None:
        sourced = said.sourced if said else None
        if settled.calendar.to_calendar(span.last) >= earliest or (sourced and sourced.origin == "user"):
            label = f"{figure.label} (guidance)" if topic == "guidance" else figure.label
            quarter = settled.quarter_label(span.last)
            entries[topic, *key] = Entry(topic, settled.vendor, label, quarter, None, figure, sourced)

    for item, outcome in settled.outcomes.items():
        # A filed year to date only serves to work out a quarter.
        if outcome == "won" and not (item.vintage and item.key.span.length in (2, 3)) and not item.made_from:
            add("vendor_figure", item.key, item.key.span, item.figure, item)
    for (metric, span), figure in settled.levels.items():
        if span.length == 1:
            winner = settled.winners.get(key := level_key(metric, span))
            add("vendor_figure", key, span, figure, winner)
    for item in current_guidance(settled).values():
        add("guidance", item.key, item.key.span, item.figure, item)
    return entries


def market_entries(state: State) -> Entries:
    holders = {id(sourced.record): sourced for sourced in state.inputs.of(MarketFigure)}
    entries: Entries = {}
    for item in state.market:
        if item.is_current:
            row, figure = item.record, item.figure
            quarter, sourced = quarter_label(item.span.last), holders[id(row)]
            label = f"{figure.label} (forecast)" if row.is_forecast else figure.label
            entries[market_key(row)] = Entry(
                "market_figure", row.publisher, label, quarter, None, figure, sourced
            )
    return entries


def estimate_entries(state: State) -> Entries:
    return {
        (figure.figure_id,): Entry("estimate", vendor, figure.label, quarter, None, figure)
        for vendor, quarter, figure in state.paid.lines
    }


def assumption_entries(before: State, after: State) -> tuple[Entries, Entries]:
    """Each side's shares, cut at every quarter where either side steps, so that like is set against like."""
    sides = before.paid.shares, after.paid.shares
    steps: dict[tuple[str, ...], set[int]] = {}
    for row in (*sides[0], *sides[1]):
        steps.setdefault(subject_of(row.record), set()).update((row.span.first, row.span.last + 1))

    def pieces(row: Share) -> Iterator[tuple[tuple[object, ...], Entry]]:
        record, subject = row.record, subject_of(row.record)
        cuts = sorted(cut for cut in steps[subject] if row.span.first <= cut <= row.span.last + 1)
        for first, following in pairwise(cuts):
            label = f"{describe(after.inputs.catalog, record)}, {span_words(Span(first, following - 1))}"
            entry = Entry(
                "assumption",
                subject[0],
                label,
                quarter_label(first),
                _spread(record),
                row.figure,
                row.sourced,
            )
            yield (*subject, first), entry

    old, new = ({key: entry for row in side for key, entry in pieces(row)} for side in sides)
    return old, new


def driver_entries(state: State) -> Entries:
    return {
        key: Entry("assumption", key[0], figure.label, None, _spread(row.record), figure, row)
        for key, (row, figure) in drivers_in_force(state.inputs).rows.items()
    }


def _spread(row: Assumed | Driver) -> str:
    return f"{row.mid_pct:f}% ({row.low_pct:f} to {row.high_pct:f})"


def watch_entries(state: State) -> Entries:
    judged = judge_rules(state.inputs, state.settled_vendors, state.market)
    return {
        (slug,): Entry("watch_rule", slug, item.rule.title, None, item.state.replace("_", " "))
        for slug, item in judged.items()
    }


def event_entries(state: State) -> Entries:
    entries: Entries = {}
    for model in IDENTITY:
        for key, sourced in standing_by_identity(state.inputs, model).items():
            subject, label, when, words = _event(state.inputs.catalog, sourced.record)
            quarter = when and quarter_label(quarter_of(last_day(when)))
            entry = Entry(cast(Topic, model.kind), subject, label, quarter, words, sourced=sourced)
            entries[model.kind, *key] = entry
    return entries


def _event(catalog: Catalog, row: Record) -> tuple[str, str, str | None, str]:
    """Its subject, label, date and words."""
    match row:
        case Signal():
            label = f"{catalog.label(row.publisher)} on {_TOPICS[row.topic]}, {row.published_on}"
            return row.publisher, label, row.published_on, row.reading.replace("_", " ")
        case Milestone():
            words = f"{catalog.noun(row.stage)}, {row.date}"
            return row.organisation, f"{row.organisation}: {row.product}", row.date, words
        case Deployment():
            size = f", {row.accelerators:,} accelerators" if row.accelerators else ""
            words = f"{catalog.label(row.fabric)}, {row.status}, {row.date}{size}"
            return row.operator, f"{row.operator}: {row.cluster}", row.date, words
        case Price():
            words = f"${row.price_low_usd:,f} to ${row.price_high_usd:,f}"
            return row.part, f"Price of {row.part}", row.priced_on, words
        case ExchangeRate():
            label = f"{row.currency} to one US dollar, {row.quarter}"
            return row.currency, label, row.quarter, f"{row.per_usd:f}"
    assert isinstance(row, Top500Count)
    label = f"TOP500 of {row.edition}: {catalog.label(row.family)}"
    return "top500", label, row.edition, f"{row.systems} systems"
