"""Conditions on what was said or done: signals, milestones and deployments."""

from datetime import date, timedelta
from typing import TypeVar

from warehouse.monitor.watch.finding import Finding
from warehouse.monitor.watch.rules import DeploymentCondition, MilestoneCondition, SignalCondition
from warehouse.records.entered import Deployment, Milestone, Signal
from warehouse.records.fields import name_key
from warehouse.records.periods import Span, last_day, quarter_end
from warehouse.settle.events import standing
from warehouse.stores.inputs import Inputs

Event = TypeVar("Event", Milestone, Deployment)


def judge_signal(condition: SignalCondition, inputs: Inputs, oldest: date) -> Finding:
    rows = [sourced for sourced in standing(inputs, Signal) if sourced.record.topic == condition.topic]
    if not rows:
        return Finding("no_data", "No signal on this is on record.")
    latest = max(rows, key=lambda sourced: (sourced.public_from, sourced.sequence))
    row = latest.record
    reading = row.reading.replace("_", " ")
    publisher = inputs.catalog.label(row.publisher)
    words = f"The latest signal ({publisher}, {row.published_on}) is read as {reading}"
    if latest.public_from < oldest:
        return Finding.of_event("no_data", f"{words}, but is too old to count.", row)
    words += f": {row.summary.rstrip('.')}." if row.summary else "."
    return Finding.of_event("met" if row.reading == condition.reading else "not_met", words, row)


def judge_milestone(condition: MilestoneCondition, inputs: Inputs, oldest: date) -> Finding:
    rows = _since(inputs, Milestone, oldest)
    if not rows:
        return Finding("no_data", "No milestone is on record for the period.")
    # Only a promise can lie in the future.
    matches = [
        row
        for row in rows
        if _fits(condition, row) and (row.stage == "expected" or _first_day(row.date) <= inputs.today)
    ]
    if not matches:
        return Finding("not_met", "No such milestone is on record.")
    row = max(matches, key=lambda row: last_day(row.date))
    words = f"{row.product} ({row.organisation}): {inputs.catalog.noun(row.stage)}, {row.date}."
    return Finding.of_event("met", words, row)


def _fits(condition: MilestoneCondition, row: Milestone) -> bool:
    return (
        row.stage in condition.stages
        and (not condition.layers or row.layer in condition.layers)
        and name_key(condition.organisation or row.organisation) == name_key(row.organisation)
        and condition.fabric in (None, row.fabric)
        and condition.network in (None, row.network)
        and (row.port_speed_gbps or 0) >= (condition.min_port_speed_gbps or 0)
    )


def judge_deployment(condition: DeploymentCondition, inputs: Inputs, oldest: date) -> Finding:
    rows = _since(inputs, Deployment, oldest)
    if not rows:
        return Finding("no_data", "No cluster of any fabric is on record for the period.")
    rows = [row for row in rows if row.fabric == condition.fabric and condition.status in (None, row.status)]
    rows.sort(key=lambda row: last_day(row.date), reverse=True)
    fewest = condition.min_accelerators or 0
    if large := [row for row in rows if (row.accelerators or 0) >= fewest]:
        return Finding.of_event("met", _cluster_words(large[0]), large[0])
    if unsized := [row for row in rows if row.accelerators is None]:
        return Finding.of_event("unclear", _cluster_words(unsized[0]), unsized[0])
    size = f" of {fewest:,} accelerators or more" if fewest else ""
    period = f" from the last {condition.within_days} days" if condition.within_days else ""
    return Finding("not_met", f"None{size} is on record{period}.")


def _cluster_words(row: Deployment) -> str:
    size = f"{row.accelerators:,} accelerators" if row.accelerators else "size not disclosed"
    return f"{row.cluster} ({row.operator}): {row.status}, {row.date}, {size}."


def _since(inputs: Inputs, model: type[Event], oldest: date) -> list[Event]:
    """One that is dated only by its year counts if the whole of that year does."""
    return [row.record for row in standing(inputs, model) if _first_day(row.record.date) >= oldest]


def _first_day(partial_date: str) -> date:
    if "-" in partial_date:
        return date.fromisoformat(f"{partial_date}-01"[:10])
    return quarter_end(Span.parse(partial_date).first - 1) + timedelta(days=1)
