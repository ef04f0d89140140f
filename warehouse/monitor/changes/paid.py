"""As much of a state's money as changes are measured on, in a form that can be kept between builds."""

from typing import NamedTuple

from warehouse.figures.figure import Figure
from warehouse.money.assumptions import Share
from warehouse.money.money_map import ALL
from warehouse.money.quarters import Money


class PaidLine(NamedTuple):
    vendor: str
    quarter: str
    figure: Figure


class Total(NamedTuple):
    figure: Figure
    sellers: set[str]

    @property
    def dollars(self) -> tuple[int, int, int]:
        return round(self.figure.low), round(self.figure.value), round(self.figure.high)


class Paid(NamedTuple):
    lines: list[PaidLine]
    totals: dict[tuple[int, str], Total]
    """By quarter and fabric."""
    shares: list[Share]


def paid_in(money: Money) -> Paid:
    paid = Paid([], {}, money.shares)
    for quarter, own in money.quarters.items():
        paid.lines.extend(PaidLine(line.record.vendor, own.label, line.figure) for line in own.estimates)
        for fabric, figure in (own.totals | {ALL: own.grand_total}).items():
            sold = [line.record for line in own.buyer_spend if fabric in (line.record.fabric, ALL)]
            if figure:
                paid.totals[quarter, fabric] = Total(figure, {own.catalog.label(row.vendor) for row in sold})
    return paid
