"""The form of a watch rule, as the catalog's `[watch.NAME]` gives it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from warehouse.catalog import Catalog, Item
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.fields import SIGNAL_READINGS, Fabric, MarketMeasure, MilestoneLayer, Network, Stage

Days = Annotated[int, Field(gt=0, le=36_500)]
_A_YEAR = 365
WORKED_OUT = {
    "revenue_growth_yoy_pct",
    "revenue_growth_qoq_pct",
    "product_revenue_growth_yoy_pct",
    "gross_margin_pct",
    "networking_share_of_data_center_pct",
    "deferred_revenue_coverage_quarters",
    "deferred_revenue_change_qoq",
    "deferred_revenue_change_ytd",
    "billings",
    "inventory_growth_ytd_pct",
    "inventory_days",
}
"""The columns of `vendor_metrics` that are not metrics themselves."""


class _Condition(Item):
    text: str
    within_days: Days | None = _A_YEAR
    """Older evidence does not count."""


class SignalCondition(_Condition):
    """The latest signal on a topic has this reading."""

    reads: Literal["signal"]
    topic: str
    reading: str

    @model_validator(mode="after")
    def _known_reading(self) -> Self:
        if self.topic not in SIGNAL_READINGS:
            raise ValueError(f"the topic is {listed(list(SIGNAL_READINGS), 'or')}, not {self.topic!r}")
        if self.reading not in (readings := SIGNAL_READINGS[self.topic]):
            raise ValueError(f"{self.topic} reads {listed(list(readings), 'or')}, not {self.reading!r}")
        return self


class NumberCondition(_Condition):
    """The latest figure of a series, against a threshold or against the figure before it."""

    test: Literal["at_least", "at_most", "rising", "falling"]
    threshold: float | None = Field(default=None, allow_inf_nan=False)

    @model_validator(mode="after")
    def _threshold_fits_test(self) -> Self:
        if (self.threshold is None) == self.test.startswith("at_"):
            raise ValueError("at_least and at_most need a threshold; rising and falling take none")
        return self


class FigureCondition(NumberCondition):
    reads: Literal["figure"]
    vendor: str
    name: str
    """A metric, or a column of `vendor_metrics`."""


class MarketCondition(NumberCondition):
    reads: Literal["market"]
    market: str
    subject: str = "total"
    measure: MarketMeasure


class MilestoneCondition(_Condition):
    """A milestone that passes every filter is on record."""

    reads: Literal["milestone"]
    stages: tuple[Stage, ...] = Field(min_length=1)
    layers: tuple[MilestoneLayer, ...] = ()
    organisation: str | None = None
    fabric: Fabric | None = None
    network: Network | None = None
    min_port_speed_gbps: int | None = Field(default=None, gt=0)
    # A product that reached volume stays there.
    within_days: Days | None = None


class DeploymentCondition(_Condition):
    """A cluster that passes every filter is on record."""

    reads: Literal["deployment"]
    fabric: Fabric
    status: Literal["live", "planned"] | None = None
    min_accelerators: int | None = Field(default=None, gt=0)


Condition = SignalCondition | FigureCondition | MarketCondition | MilestoneCondition | DeploymentCondition


class Rule(Item):
    title: str
    why: str | None = None
    needs: int | None = Field(default=None, gt=0)
    """How many conditions must be met. Left out, all of them."""
    enabled: bool = True
    conditions: dict[str, Annotated[Condition, Field(discriminator="reads")]] = Field(min_length=1)

    @property
    def needed(self) -> int:
        return self.needs or len(self.conditions)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.needed > len(self.conditions):
            raise ValueError(f"it needs {self.needed} conditions, and has only {len(self.conditions)}")
        return self


def load_rules(catalog: Catalog) -> dict[str, Rule]:
    rules = {slug: rule for slug, rule in catalog.section("watch", dict[str, Rule]).items() if rule.enabled}
    for slug, rule in rules.items():
        for name, condition in rule.conditions.items():
            if fault := _unknown_name(catalog, condition):
                raise InputError(f"Bad catalog entry under [watch.{slug}.conditions.{name}]: {fault}.")
    return rules


def _unknown_name(catalog: Catalog, condition: Condition) -> str | None:
    """A misspelt name would otherwise read as "no data" for ever."""
    if isinstance(condition, MarketCondition) and condition.market not in catalog.markets:
        return f"no market is called {condition.market!r}. There are: {', '.join(catalog.markets)}"
    if isinstance(condition, FigureCondition):
        if condition.vendor not in catalog.vendors:
            return f"no vendor is called {condition.vendor!r}. There are: {', '.join(catalog.vendors)}"
        if condition.name not in catalog.metrics and condition.name not in WORKED_OUT:
            return f"{condition.name!r} is neither a metric nor a column of vendor_metrics"
    return None
