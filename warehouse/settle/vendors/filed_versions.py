"""Filed facts to statements: one for each value that a period has had, and one of them standing."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import filed_words, tag_words
from warehouse.home.cache import digest
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span
from warehouse.settle.vendors.filed_copies import Copy
from warehouse.settle.vendors.filed_vintages import Vintage, possible_recasts
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, Outcome, Rank, Statement, level_key


@dataclass
class FiledRecord:
    versions: dict[Key, list[Statement]] = field(default_factory=dict)
    """Each period's values, oldest first; the last one stands."""
    losers: dict[Statement, Outcome] = field(default_factory=dict)

    def standing(self, key: Key) -> Statement | None:
        return self.versions[key][-1] if key in self.versions else None


_Runs = list[list[Copy]]
"""A period's copies in the order of filing, cut wherever the value changes."""


def filed_statements(naming: Naming, calendar: FiscalCalendar, copies: list[Copy]) -> FiledRecord:
    history: dict[str, dict[Span, _Runs]] = defaultdict(dict)
    for copy in copies:
        runs = history[copy.fact.metric].setdefault(copy.span, [])
        if runs and copy.fact.currency == runs[-1][0].fact.currency and copy.agrees_with(_best(runs[-1])):
            runs[-1].append(copy)
        else:
            runs.append([copy])
    record = FiledRecord()
    for metric, periods in sorted(history.items()):
        for span, vintages in sorted(_vintages(periods).items()):
            key = level_key(metric, span)
            versions = record.versions[key] = []
            for run, vintage in zip(periods[span], vintages, strict=True):
                best = _best(run)
                dated = max(run, key=lambda copy: (calendar.is_on_weekday(copy.fact.period_end), copy.filing))
                versions.append(_statement(naming, key, best, dated, vintage))
                rounder = {
                    copy.fact.value: copy for copy in reversed(run) if copy.fact.value != best.fact.value
                }
                record.losers |= {
                    _statement(naming, key, copy, dated, vintage): "rounder" for copy in rounder.values()
                }
            record.losers |= dict.fromkeys(versions[:-1], "restated")
    return record


def _vintages(periods: dict[Span, _Runs]) -> dict[Span, list[Vintage]]:
    lines = _first_names(periods)
    vintages: dict[Span, list[Vintage]] = defaultdict(list)
    for span, runs in periods.items():
        for position, run in enumerate(runs):
            replaced = runs[position - 1][-1].filing if position else None
            recast = _recast(runs if position else periods.get(span.shifted(-4), []), run[0].filing)
            vintages[span].append(
                Vintage(run[0].filing, run[-1].filing, replaced, recast, lines.get(_member(run[0])))
            )
    if recasts := possible_recasts(vintages.values()):
        for values in vintages.values():
            values[:] = [
                item._replace(
                    unsafe_after=next((filing for filing in recasts if filing > item.last_seen), None)
                )
                for item in values
            ]
    return vintages


def _best(run: list[Copy]) -> Copy:
    """The most precise copy of one value, and of equals the first: the document that reported it."""
    best = run[0]
    for copy in run[1:]:
        if copy.fact.value != best.fact.value and best.rounds(copy):
            best = copy
    return best


def _recast(runs: _Runs, filing: int) -> float:
    """How this filing changed a period that had been filed before."""
    for before, after in pairwise(runs):
        if after[0].filing == filing and before[0].fact.value:
            return float(after[0].fact.value / before[0].fact.value)
    return 1.0


def _member(copy: Copy) -> str:
    return (copy.fact.member or "").casefold()


def _first_names(periods: dict[Span, _Runs]) -> dict[str, str]:
    """A member is only renamed, not re-cut, if some period has the same value under both names."""
    names: dict[str, str] = {}
    lines = (run for runs in periods.values() for run in runs if run[0].fact.member)
    for run in sorted(lines, key=lambda run: run[0].filing):
        first_name = names.setdefault(_member(run[0]), _member(run[0]))
        names |= dict.fromkeys(map(_member, run), first_name)
    return names


def _statement(naming: Naming, key: Key, copy: Copy, dated: Copy, vintage: Vintage) -> Statement:
    fact, half = copy.fact, copy.unit / 2
    stops_at_zero = fact.value >= 0 and not naming.catalog.metrics[fact.metric].signed
    low = max(fact.value - half, Decimal(0)) if stops_at_zero else fact.value - half
    dates = f"{fact.period_start} to {fact.period_end}" if fact.period_start else f"at {fact.period_end}"
    tags = ", ".join(tag_words(tag) for tag in (fact.concept, fact.member) if tag)
    figure = Figure(
        f"filed.{digest(fact.vendor, fact.metric, fact.accession, dates, float(fact.value))[:12]}",
        naming.key_label(key),
        Interval(float(fact.value), float(low), float(fact.value + half)),
        fact.currency,
        "reported",
        "filed",
        "as filed",
        words=filed_words(fact.value, fact.currency, copy.unit),
        source=f"{naming.catalog.label(fact.vendor)} Form {fact.form}, {fact.accession}",
        source_url=fact.source_url,
        published_on=fact.filed_on.isoformat() if fact.filed_on else None,
        note=f"Tagged as {tags}; {dates}.",
    )
    return Statement(
        key,
        figure,
        Rank.FILED,
        copy.sourced,
        period_start=dated.fact.period_start,
        period_end=dated.fact.period_end,
        vintage=vintage,
    )
