"""The user's own forecast, or a consensus. It is a kind apart, so no rule can take it for an actual."""

from typing import Literal, Self

from pydantic import model_validator

from warehouse.records.entered import Record, VendorFigure
from warehouse.records.fields import FiscalPeriod, Name, Number, PartialDate, Qualifier, money_unit

OWN_SET = "mine"


class Estimate(Record):
    """Its columns are a vendor figure's, so that a printed row can be read back."""

    kind = "estimate"

    vendor: Name
    metric: Name
    period: FiscalPeriod
    qualifier: Qualifier = "exact"
    value: Number
    value_high: Number | None = None
    unit: Name
    basis: Literal["estimate"] = "estimate"
    estimate_set: Name = OWN_SET
    published_on: PartialDate
    """When it was made."""
    source: Name
    source_url: str | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not money_unit(self.unit):
            raise ValueError(f"an estimate is an amount of money, such as usd_million, not {self.unit!r}")
        self.as_forecast()
        return self

    def as_forecast(self) -> VendorFigure:
        """The same number as a vendor's forecast, for the checks and the range that the two share."""
        cells = {name: cell for name, cell in vars(self).items() if name != "estimate_set"}
        return VendorFigure.model_validate(cells | {"basis": "guidance"})
