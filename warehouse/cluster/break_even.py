"""Ethernet's one-off saving, set against the throughput that it loses over the cluster's whole life.

The GPU-hour cost is what an hour in use costs on InfiniBand, network included, as a rental rate is. Lost
hours are valued at that cost, and nothing is discounted.
"""

from dataclasses import dataclass
from typing import Literal

from warehouse.cluster.ranges import between, require_within
from warehouse.errors import InputError
from warehouse.figures.figure import Interval

HOURS_A_MONTH = 730
GPU_HOUR_LIMITS = (0.01, 1000)
YEAR_LIMITS = (0.25, 30)
MOST_PENALTY_PCT = 99
MOST_PRICE_PER_GPU = 1_000_000
MOST_DOLLARS = 10**12


@dataclass(frozen=True)
class Economics:
    gpu_hour_usd: float
    utilisation_pct: float
    years: float
    penalty_pct: float
    staffing_usd: float = 0
    """What Ethernet costs in staff each year, over InfiniBand. It may be negative."""
    infiniband_per_gpu_usd: float | None = None
    ethernet_per_gpu_usd: float | None = None
    saving_usd: float | None = None
    saving_high_usd: float | None = None

    def __post_init__(self) -> None:
        require_within("The GPU-hour cost in dollars", self.gpu_hour_usd, *GPU_HOUR_LIMITS)
        require_within("Utilisation in percent", self.utilisation_pct, 1, 100)
        require_within("The number of years", self.years, *YEAR_LIMITS)
        require_within("The throughput penalty in percent", self.penalty_pct, 0, MOST_PENALTY_PCT)
        require_within("The yearly staffing difference", self.staffing_usd, -MOST_DOLLARS, MOST_DOLLARS)
        for price in self._typed_prices:
            require_within("A network's price per GPU in dollars", price, 1, MOST_PRICE_PER_GPU)
        for saving in (self.saving_usd, self.saving_high_usd):
            require_within("The saving in dollars", saving, 0, MOST_DOLLARS)
        if self.saving_high_usd is not None and (
            self.saving_usd is None or self.saving_usd > self.saving_high_usd
        ):
            raise InputError("The high end of the saving needs a saving that is not above it.")
        if self.saving_usd is not None and any(self._typed_prices):
            raise InputError("Give either the saving or the network prices per GPU, not both.")

    @property
    def _typed_prices(self) -> tuple[float | None, float | None]:
        return self.infiniband_per_gpu_usd, self.ethernet_per_gpu_usd

    @property
    def typed_saving(self) -> Interval | None:
        if self.saving_usd is None:
            return None
        return between(self.saving_usd, self.saving_high_usd or self.saving_usd)

    def used_hours(self, gpus: int) -> float:
        """GPU-hours in use over the whole life."""
        return gpus * HOURS_A_MONTH * 12 * self.years * self.utilisation_pct / 100

    def lifetime_cost(self, gpus: int) -> float:
        return self.used_hours(gpus) * self.gpu_hour_usd

    def lifetime_loss(self, gpus: int) -> float:
        return self.lifetime_cost(gpus) * self.penalty_pct / 100

    def monthly_loss(self, gpus: int) -> float:
        return self.lifetime_loss(gpus) / (12 * self.years)


@dataclass(frozen=True)
class BreakEven:
    gpus: int
    economics: Economics
    saving: Interval
    """InfiniBand's network less Ethernet's, once. Negative where Ethernet costs more."""

    @property
    def net_saving(self) -> Interval:
        return self.saving.minus(Interval.point(self.economics.staffing_usd * self.economics.years))

    @property
    def penalty_pct(self) -> Interval:
        """The penalty at which an effective GPU-hour costs the same on both fabrics."""
        return self.net_saving.scaled(100 / self.economics.lifetime_cost(self.gpus))

    def effective_hour_usd(self, penalty_pct: float) -> Interval:
        """What an hour of InfiniBand's work costs on Ethernet."""
        spent = Interval.point(self.economics.lifetime_cost(self.gpus)).minus(self.net_saving)
        return spent.scaled(1 / (self.economics.used_hours(self.gpus) * (1 - penalty_pct / 100)))

    @property
    def cheaper(self) -> Literal["ethernet", "infiniband", "too_close"]:
        """At the stated penalty, whichever prices in their ranges are paid."""
        if self.economics.penalty_pct < self.penalty_pct.low:
            return "ethernet"
        return "infiniband" if self.economics.penalty_pct > self.penalty_pct.high else "too_close"
