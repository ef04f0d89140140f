"""Each watch rule's state, from its conditions."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from warehouse.monitor.watch import rules
from warehouse.monitor.watch.events import judge_deployment, judge_milestone, judge_signal
from warehouse.monitor.watch.finding import Finding
from warehouse.monitor.watch.series import judge_figure, judge_market
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

State = Literal["not_met", "watch", "met", "no_data"]
STATE_NAMES = {
    "not_met": "Not met",
    "watch": "Watch",
    "met": "Met",
    "no_data": "No data",
    "unclear": "Unclear",
}
"""Of a rule or a condition."""


@dataclass(frozen=True)
class Judged:
    rule: rules.Rule
    findings: dict[str, Finding]
    """By condition."""

    @property
    def met(self) -> int:
        return sum(finding.verdict == "met" for finding in self.findings.values())

    @property
    def state(self) -> State:
        verdicts = {finding.verdict for finding in self.findings.values()}
        if self.met >= self.rule.needed:
            return "met"
        if verdicts & {"met", "unclear"}:
            return "watch"
        return "not_met" if "not_met" in verdicts else "no_data"


def judge_rules(
    inputs: Inputs, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> dict[str, Judged]:
    def find(condition: rules.Condition) -> Finding:
        oldest = inputs.today - timedelta(condition.within_days) if condition.within_days else date.min
        match condition:
            case rules.SignalCondition():
                return judge_signal(condition, inputs, oldest)
            case rules.MilestoneCondition():
                return judge_milestone(condition, inputs, oldest)
            case rules.DeploymentCondition():
                return judge_deployment(condition, inputs, oldest)
            case rules.FigureCondition():
                return judge_figure(condition, inputs.catalog, settled_vendors[condition.vendor], oldest)
            case rules.MarketCondition():
                return judge_market(condition, inputs.catalog, market, oldest)

    return {
        slug: Judged(rule, {name: find(condition) for name, condition in rule.conditions.items()})
        for slug, rule in rules.load_rules(inputs.catalog).items()
    }
