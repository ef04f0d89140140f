"""The records that hold a judgement, not a statement: each has a low, a mid, a high and a rationale."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from warehouse.records.entered import Record
from warehouse.records.fields import (
    DRIVER_LIMITS,
    YEARS,
    Day,
    DriverName,
    Fabric,
    Layer,
    Name,
    Network,
    Number,
    Percent,
    Quarter,
)


def _check_order(row: "Assumed | Driver") -> None:
    if not row.low_pct <= row.mid_pct <= row.high_pct:
        raise ValueError(
            f"low {row.low_pct}, mid {row.mid_pct} and high {row.high_pct} must be in rising order"
        )


def _check_assumption(row: "Assumed") -> None:
    _check_order(row)
    if row.to_quarter and row.to_quarter < row.from_quarter:
        raise ValueError(f"to_quarter {row.to_quarter} is before from_quarter {row.from_quarter}")


class Allocation(Record):
    kind = "allocation"
    date_field = "set_on"

    vendor: Name
    base: Name
    line: Name
    fabric: Fabric | None = None
    network: Network | None = None
    layer: Layer | None = None
    tier: Literal["direct", "upstream"] | None = None
    from_quarter: Quarter
    to_quarter: Quarter | None = None
    low_pct: Percent
    mid_pct: Percent
    high_pct: Percent
    switch_low_pct: Percent | None = None
    switch_pct: Percent | None = None
    switch_high_pct: Percent | None = None
    set_on: Day
    basis: Literal["anchored", "judgement"] = "judgement"
    rationale: Name
    reconcile: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_assumption(self)
        if self.base == self.line:
            raise ValueError("a line cannot be its own base")
        switches = (self.switch_low_pct, self.switch_pct, self.switch_high_pct)
        given = [share for share in switches if share is not None]
        if given and (self.switch_pct is None or len(given) == 2):
            raise ValueError("give switch_pct alone, or with both switch_low_pct and switch_high_pct")
        if given != sorted(given):
            raise ValueError("switch_low_pct, switch_pct and switch_high_pct must be in rising order")
        if len({part is None for part in (self.fabric, self.network, self.layer, self.tier)}) > 1:
            raise ValueError(
                "give fabric, network, layer and tier together, or none of them to fill in a base"
            )
        return self


class SupplyLink(Record):
    kind = "supply_link"
    date_field = "set_on"

    vendor: Name
    line: Name
    supplier: Name
    from_quarter: Quarter
    to_quarter: Quarter | None = None
    low_pct: Percent
    mid_pct: Percent
    high_pct: Percent
    set_on: Day
    basis: Literal["anchored", "judgement"] = "judgement"
    rationale: Name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_assumption(self)
        return self


class Pool(Record):
    """Money that no named seller's base covers, as a share of the market's switches or a ratio to them."""

    kind = "pool"
    date_field = "set_on"

    pool: Literal["other_sellers", "optics"]
    of: str | None = None
    from_quarter: Quarter
    to_quarter: Quarter | None = None
    low_pct: Annotated[Decimal, Field(ge=0, le=1000)]
    mid_pct: Annotated[Decimal, Field(ge=0, le=1000)]
    high_pct: Annotated[Decimal, Field(ge=0, le=1000)]
    set_on: Day
    basis: Literal["anchored", "judgement"] = "judgement"
    rationale: Name
    reconcile: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_assumption(self)
        if self.pool == "other_sellers" and self.high_pct > 99:
            raise ValueError("the other sellers are a part of their market, so their share is at most 99")
        return self


Assumed = Allocation | SupplyLink | Pool


class Driver(Record):
    """A judgement that carries the outlook past guidance, or shifts its mix."""

    kind = "driver"
    date_field = "set_on"

    driver: DriverName
    year: Annotated[int, Field(ge=YEARS[0], le=YEARS[-1])] | None = None
    low_pct: Number
    mid_pct: Number
    high_pct: Number
    set_on: Day
    basis: Literal["anchored", "judgement"] = "judgement"
    rationale: Name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_order(self)
        least, most, meaning = DRIVER_LIMITS[self.driver]
        if self.low_pct < least or self.high_pct > most:
            wrong = self.low_pct if self.low_pct < least else self.high_pct
            raise ValueError(f"this driver is {meaning}, from {least} to {most}, so it cannot be {wrong}")
        return self
