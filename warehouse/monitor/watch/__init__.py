"""The watch list: each rule's state and evidence, and who is due to report."""

from typing import NamedTuple

from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.money.assumptions import OPEN_END
from warehouse.money.quarters import Money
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
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement], money: Money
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
    feeders = _feeders(market, money, [row.figure for row in evidence if row.figure])
    due = [row for row in reports_due(inputs, settled_vendors, market) if row.who in feeders]
    return [
        Table("watch_rules", _Rule, rules),
        Table("watch_evidence", _Evidence, evidence),
        Table("reports_due", Due, due),
    ]


def _feeders(market: list[MarketStatement], money: Money, watched: list[Figure]) -> set[str]:
    """The vendors and publishers whose next report would move an estimate or a rule."""
    stated = [item.figure for item in money.market.conditions if item.kind != "identity"]
    used = {figure.figure_id for figure in [*watched, *stated]}
    latest = max((quarter for quarter, own in money.quarters.items() if own.estimates), default=OPEN_END)
    return {
        *(row.record.vendor for row in money.allocations if row.span.last >= latest),
        # A vendor's levels and metrics have IDs that begin with its slug.
        *(figure_id.partition(".")[0] for figure_id in used),
        *(item.record.publisher for item in market if item.figure.figure_id in used),
    }
