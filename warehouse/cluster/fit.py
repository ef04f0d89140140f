"""Which fabric is usually chosen, by the rules in the catalog's `[cluster_fit]` section."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import Self

from pydantic import model_validator

from warehouse.catalog import Catalog, Item, Named
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.entered import Deployment
from warehouse.records.fields import name_key


class Team(Named):
    advice: str
    starts_from: str | None = None
    """The fabric to try first, where the rules leave the choice open."""


class FitRule(Item):
    rank: int
    """Of the rules that apply, the lowest rank gives the answer, and the others are shown beside it."""
    choice: str
    reason: str
    workloads: tuple[str, ...] = ()
    """Left out, it applies to all."""
    from_gpus: int = 1
    to_gpus: int | None = None
    is_open: bool = False

    def applies(self, workload: str, gpus: int) -> bool:
        return workload in (self.workloads or (workload,)) and self.from_gpus <= gpus <= (
            self.to_gpus or gpus
        )


class FitRules(Item):
    default_workload: str
    default_team: str
    similar_within: float
    """A deployment is of similar size within this factor."""
    fewest_deployments: int
    spread: tuple[str, ...]
    otherwise: FitRule
    workloads: dict[str, Named]
    teams: dict[str, Team]
    rules: dict[str, FitRule]

    @model_validator(mode="after")
    def _workloads_exist(self) -> Self:
        for name, rule in self.rules.items():
            if unknown := sorted(set(rule.workloads) - set(self.workloads)):
                raise ValueError(f"the rule {name} names a workload that is not listed: {unknown[0]}")
        return self

    @classmethod
    def of(cls, catalog: Catalog) -> "FitRules":
        return catalog.section("cluster_fit", cls)


@dataclass(frozen=True)
class Fit:
    gpus: int
    workload: Named
    team: Team
    rules: tuple[FitRule, ...]
    """Those that apply, the deciding one first."""
    spread: tuple[str, ...]
    deployments: tuple[Deployment, ...]
    """The nearest in size first."""
    similar: int
    """How many of them are of similar size. The rest are only the nearest on record."""

    @property
    def choice(self) -> str:
        rule = self.rules[0]
        if rule.is_open and self.team.starts_from:
            return f"{rule.choice}, starting from {self.team.starts_from}"
        return rule.choice


def fit(
    rules: FitRules, gpus: int, workload: str | None, team: str | None, deployments: Sequence[Deployment]
) -> Fit:
    workload = _slug("workload", workload or rules.default_workload, rules.workloads)
    team = _slug("team experience", team or rules.default_team, {**rules.teams})
    applying = [rule for rule in rules.rules.values() if rule.applies(workload, gpus)]

    def distance(deployment: Deployment) -> float:
        return abs(log((deployment.accelerators or gpus) / gpus))

    sized = sorted((row for row in deployments if row.accelerators), key=distance)
    similar = sum(distance(row) <= log(rules.similar_within) for row in sized)
    return Fit(
        gpus,
        rules.workloads[workload],
        rules.teams[team],
        tuple(sorted(applying, key=lambda rule: rule.rank)) or (rules.otherwise,),
        rules.spread,
        tuple(sized[: max(similar, rules.fewest_deployments)]),
        similar,
    )


def _slug(what: str, name: str, options: dict[str, Named]) -> str:
    for slug, option in options.items():
        if name_key(name) in map(name_key, (slug, option.name, *option.aliases)):
            return slug
    raise InputError(f"No {what} is called {name!r}. Choose {listed(list(options), 'or')}.")
