"""The kinds of record that a file or a form can hold."""

from warehouse.records.assumed import Allocation, Driver, Pool, SupplyLink
from warehouse.records.entered import (
    Deployment,
    ExchangeRate,
    MarketFigure,
    Milestone,
    Price,
    Record,
    Signal,
    VendorFigure,
)

TABLE_KINDS: dict[str, type[Record]] = {
    model.kind: model
    for model in (
        VendorFigure,
        MarketFigure,
        Milestone,
        Deployment,
        Signal,
        Price,
        Allocation,
        SupplyLink,
        Pool,
        Driver,
        ExchangeRate,
    )
}
