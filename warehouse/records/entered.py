"""One model for each kind of statement. Fields are the starter files' columns, in their order.

Numbers as stated are `Decimal`s, which keep their printed precision: 4.70 is not 4.7.
A model checks a record's own shape; whether its names exist is the catalog's concern.
"""

from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from warehouse.records.fields import (
    SIGNAL_READINGS,
    Basis,
    CalendarPeriod,
    Count,
    Day,
    Fabric,
    FiscalPeriod,
    MarketMeasure,
    MilestoneLayer,
    Name,
    Network,
    Number,
    PartialDate,
    Positive,
    PromisedStage,
    Qualifier,
    Quarter,
    Stage,
    StatedEvidence,
    VendorMeasure,
    money_unit,
)

_OTHER_UNITS = {
    "growth_yoy": ("percent", "multiple"),
    "growth_qoq": ("percent", "multiple"),
    "share": ("percent",),
    "port_share": ("percent",),
    "rank": ("rank",),
    "ports": ("ports", "thousand_ports", "million_ports"),
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]
    date_field: ClassVar[str | None] = "published_on"
    """The field that says when the row became public."""

    @property
    def fingerprint(self) -> object:
        """What stands for it in the key of a result that is reused."""
        return self.kind, vars(self)

    @classmethod
    def from_cells(cls, cells: dict[str, Any]) -> Self:
        """Build from a clean row, in which an empty cell means "not given"."""
        return cls.model_validate({name: cell for name, cell in cells.items() if cell not in ("", None)})


def _check_stated_number(row: "VendorFigure | MarketFigure") -> None:
    if (row.qualifier == "range") != (row.value_high is not None):
        raise ValueError("value_high goes with the qualifier 'range', and a range needs it")
    if row.value_high is not None and row.value_high < row.value:
        raise ValueError(f"value {row.value} is above value_high {row.value_high}")
    allowed = _OTHER_UNITS.get(row.measure)
    if allowed and row.unit not in allowed:
        raise ValueError(f"the unit of {row.measure} is {' or '.join(allowed)}, not {row.unit!r}")
    if not allowed and not money_unit(row.unit):
        raise ValueError(f"the unit of {row.measure} is money, such as usd_million, not {row.unit!r}")
    if row.unit in ("multiple", "rank") and row.value <= 0:
        raise ValueError(f"a {row.unit} must be above zero")


class VendorFigure(Record):
    kind = "vendor_figure"

    vendor: Name
    metric: Name
    measure: VendorMeasure = "level"
    of: str | None = None
    period: FiscalPeriod
    period_end: Day | None = None
    qualifier: Qualifier = "exact"
    value: Number
    value_high: Number | None = None
    unit: Name
    basis: Basis = "reported"
    published_on: PartialDate | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"
    note: str | None = None
    quote: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_stated_number(self)
        if (self.measure == "share") != (self.of is not None) or self.of == self.metric:
            raise ValueError(
                "a share needs `of`, the other metric that it is a share of; no other measure has it"
            )
        return self


class MarketFigure(Record):
    kind = "market_figure"

    publisher: Name
    market: Name
    subject: Name = "total"
    measure: MarketMeasure
    period: CalendarPeriod
    qualifier: Qualifier = "exact"
    value: Number
    value_high: Number | None = None
    unit: Name
    is_forecast: bool = False
    published_on: PartialDate | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"
    note: str | None = None
    quote: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_stated_number(self)
        if self.measure.endswith("share") and not 0 <= self.value <= (self.value_high or self.value) <= 100:
            raise ValueError("a market share lies between 0 and 100")
        return self


class Milestone(Record):
    kind = "milestone"

    date: PartialDate
    organisation: Name
    product: Name
    fabric: Fabric
    network: Network | None = None
    layer: MilestoneLayer | None = None
    stage: Stage
    port_speed_gbps: Count | None = None
    capacity_tbps: Positive | None = None
    published_on: PartialDate | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"
    note: str | None = None
    promised_stage: PromisedStage | None = None

    @model_validator(mode="after")
    def _only_a_promise_promises(self) -> Self:
        if self.promised_stage and self.stage != "expected":
            raise ValueError(f"promised_stage goes with the stage 'expected', not {self.stage!r}")
        return self


class Deployment(Record):
    kind = "deployment"
    # Its own date is when the cluster ran or will run, which says nothing of when that was known.
    date_field = None

    date: PartialDate
    operator: Name
    buyer_type: (
        Literal["hyperscaler", "neocloud", "ai_lab", "sovereign", "public_research", "enterprise", "vendor"]
        | None
    ) = None
    cluster: Name
    status: Literal["live", "planned"] = "live"
    accelerators: Count | None = None
    accelerator_model: str | None = None
    fabric: Fabric
    network_vendors: str | None = None
    port_speed_gbps: Count | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"
    note: str | None = None


class Signal(Record):
    kind = "signal"

    published_on: PartialDate
    publisher: Name
    topic: Literal["supply", "infiniband_demand", "fabric_choice"]
    reading: Name
    summary: str | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"

    @model_validator(mode="after")
    def _reading_fits_topic(self) -> Self:
        if self.reading not in SIGNAL_READINGS[self.topic]:
            raise ValueError(
                f"{self.topic} reads {' or '.join(SIGNAL_READINGS[self.topic])}, not {self.reading!r}"
            )
        return self


class Price(Record):
    """Its `kind` column is `part_kind` here, because every record has a `kind` of its own."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)
    kind = "price"
    date_field = "priced_on"

    part: Name
    part_kind: Literal["switch", "nic", "optic", "cable"] = Field(alias="kind")
    fabric: Fabric = "either"
    vendor: str | None = None
    ports: Count | None = None
    port_speed_gbps: Count | None = None
    price_low_usd: Positive
    price_high_usd: Positive
    watts: Annotated[Decimal, Field(ge=0, lt=10**9)] | None = None
    priced_on: PartialDate | None = None
    source: Name
    source_url: str | None = None
    evidence: StatedEvidence = "unverified"
    note: str | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.price_low_usd > self.price_high_usd:
            raise ValueError(
                f"the low price {self.price_low_usd} is above the high price {self.price_high_usd}"
            )
        return self


class ExchangeRate(Record):
    kind = "exchange_rate"
    date_field = None

    currency: Annotated[str, Field(pattern=r"^[A-Z]{3}$")]
    quarter: Quarter
    per_usd: Positive
    source: Name
