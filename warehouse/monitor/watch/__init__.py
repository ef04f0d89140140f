"""The watch list: each rule's state and evidence, and who is due to report."""

from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.monitor.watch.due import Due, reports_due
from warehouse.monitor.watch.states import judge_rules
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs


class _Rule(NamedTuple):
    position: int
    rule: str
    title: str
    why: str | None
    state: str
    conditions_met: int
    conditions_needed: int
    conditions: int


class _Evidence(NamedTuple):
    rule: str
    position: int
    condition: str
    text: str
    reads: str
    state: str
    finding: str
    source: str | None
    source_url: str | None
    published_on: str | None
    evidence: str | None
    figure: Figure | None
    previous_figure: Figure | None


def watch_tables(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> list[Table]:
    rules, evidence = [], []
    for position, (slug, judged) in enumerate(judge_rules(inputs, settled_vendors, market).items(), start=1):
        rule = judged.rule
        counts = judged.met, rule.needed, len(rule.conditions)
        rules.append(_Rule(position, slug, rule.title, rule.why, judged.state, *counts))
        evidence += [
            _Evidence(slug, place, name, condition.text, condition.reads, *judged.findings[name])
            for place, (name, condition) in enumerate(rule.conditions.items(), start=1)
        ]
    return [
        Table("watch_rules", _Rule, rules),
        Table("watch_evidence", _Evidence, evidence),
        Table("reports_due", Due, reports_due(inputs, settled_vendors, market)),
    ]
