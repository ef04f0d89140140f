"""The types of the records' columns: their fixed words, units, dates and periods."""

import datetime as dt
import re
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from warehouse.records.periods import Span, last_day, quarter_index

Evidence = Literal["filed", "primary", "secondary", "unverified"]
StatedEvidence = Literal["primary", "secondary", "unverified"]
Qualifier = Literal["exact", "about", "nearly", "more_than", "less_than", "range"]
Basis = Literal["reported", "stated", "guidance"]
VendorMeasure = Literal["level", "growth_yoy", "growth_qoq", "change_yoy", "change_qoq", "share", "run_rate"]
MarketMeasure = Literal[
    "revenue", "cumulative_revenue", "growth_yoy", "growth_qoq", "share", "port_share", "rank", "ports"
]
Fabric = Literal["infiniband", "ethernet", "nvlink", "ualink", "either", "other"]
Network = Literal["scale_out", "scale_up", "scale_across", "front_end"]
Layer = Literal["platform", "switch_system", "switch_silicon", "nic", "optics", "cpo", "cable"]
MilestoneLayer = Literal[Layer, "standard", "company"]
Stage = Literal[
    "announced", "expected", "sampling", "shipping", "volume", "deployed", "spec_released", "acquired"
]
DriverName = Literal[
    "growth_beyond_guidance",
    "infiniband_to_ethernet",
    "nvidia_share_of_moved",
    "scale_up_to_ethernet",
    "cpo_share_of_ports",
    "cpo_paid_to_switch_seller",
]
PromisedStage = Literal["sampling", "shipping", "volume", "deployed", "spec_released", "acquired"]

DRIVER_LIMITS: dict[DriverName, tuple[int, int, str]] = {
    "growth_beyond_guidance": (-99, 500, "a year's growth in percent"),
    "infiniband_to_ethernet": (-100, 100, "points of scale-out spend"),
    "nvidia_share_of_moved": (0, 100, "a share in percent"),
    "scale_up_to_ethernet": (0, 100, "points of scale-up spend"),
    "cpo_share_of_ports": (0, 100, "a share in percent"),
    "cpo_paid_to_switch_seller": (0, 100, "a share in percent"),
}
"""The least and the most that each can be, and what it is."""
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SIGNAL_READINGS = {
    "supply": ("tight", "easing"),
    "infiniband_demand": ("upgrades", "new_clusters"),
    "fabric_choice": ("open", "tied"),
}
YEARS = range(1990, 2101)
_MONEY_UNIT = re.compile(rf"([a-z]{{3}})(?:_({'|'.join(SCALES)}))?")


@lru_cache(maxsize=4096)
def money_unit(unit: str) -> tuple[str, int] | None:
    """`usd_million` is ("USD", 1_000_000). None for a unit that is not money."""
    match = _MONEY_UNIT.fullmatch(unit)
    return (match[1].upper(), SCALES.get(match[2], 1)) if match else None


def _require_plausible(*years: int) -> None:
    if not all(year in YEARS for year in years):
        raise ValueError(f"the year must lie between {YEARS[0]} and {YEARS[-1]}")


def _day(day: dt.date) -> dt.date:
    _require_plausible(day.year)
    return day


@lru_cache(maxsize=4096)
def _partial_date(text: str) -> str:
    _require_plausible(last_day(text).year)
    return text


def _quarter(text: str) -> str:
    _require_plausible(quarter_index(text) // 4)
    return text


@lru_cache(maxsize=4096)
def period_span(text: str) -> Span:
    """The quarters of a record's `period`. Remembered, since many rows share a few."""
    span = Span.parse(text)
    _require_plausible(span.first // 4, span.last // 4)
    return span


@lru_cache(maxsize=4096)
def _fiscal_period(text: str) -> str:
    if not text.startswith("FY") or period_span(text).length > 4:
        raise ValueError(f"{text!r} is not a fiscal period of a year or less; write it as FY2027Q1 or FY2027")
    return period_span(text).fiscal_label


@lru_cache(maxsize=4096)
def _calendar_period(text: str) -> str:
    if "FY" in text:
        raise ValueError(f"{text!r} is a fiscal period, and a market has none; write it as 2026Q2 or 2026")
    return period_span(text).label()


Day = Annotated[dt.date, AfterValidator(_day)]
PartialDate = Annotated[str, AfterValidator(_partial_date)]
Quarter = Annotated[str, AfterValidator(_quarter)]
FiscalPeriod = Annotated[str, AfterValidator(_fiscal_period)]
CalendarPeriod = Annotated[str, AfterValidator(_calendar_period)]
Name = Annotated[str, Field(min_length=1)]
Number = Annotated[Decimal, Field(gt=-(10**18), lt=10**18)]
Positive = Annotated[Decimal, Field(gt=0, lt=10**18)]
Percent = Annotated[Decimal, Field(ge=0, le=100)]
Count = Annotated[int, Field(gt=0, lt=10**9)]


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """A name with case, spacing and punctuation taken out."""
    return re.sub(r"[\W_]+", "", text.casefold())
