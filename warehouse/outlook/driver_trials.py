"""The outlook under other drivers: which one moves a seller most, and what an edit would do."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from warehouse.errors import InputError
from warehouse.money.assumptions import with_edit
from warehouse.money.quarters import Money, estimate_money
from warehouse.outlook.drivers import drivers_in_force
from warehouse.outlook.forward import Outlook, project
from warehouse.records.assumed import Driver
from warehouse.records.fields import DriverName
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.inputs import Inputs


class DriverSwing(NamedTuple):
    driver: DriverName
    at_low_usd: float
    at_mid_usd: float
    at_high_usd: float

    @property
    def swing_usd(self) -> float:
        return abs(self.at_high_usd - self.at_low_usd)


class DriverEnds:
    """The base scenario, with each driver at its low and at its high in turn, in every year."""

    def __init__(self, inputs: Inputs, money: Money) -> None:
        drivers = drivers_in_force(inputs)
        self._base = project(inputs, money, drivers)
        self._ends = {
            name: [project(inputs, money, drivers.at_end(name, end)) for end in ("low", "high")]
            for name in dict.fromkeys(name for name, _ in drivers.rows)
        }

    def ranking(self, seller: str, year: int) -> list[DriverSwing]:
        """Of its money lines in a calendar year. The widest first, and none that moves nothing."""
        mid = _money_lines(self._base, seller, year)
        if mid is None:
            raise InputError(f"{self._base.catalog.label(seller)} has no money line that covers {year}.")
        swings = []
        for name, ends in self._ends.items():
            low, high = (_money_lines(outlook, seller, year) or 0.0 for outlook in ends)
            swings.append(DriverSwing(name, low, mid, high))
        return sorted((swing for swing in swings if swing.swing_usd >= 1), key=lambda swing: -swing.swing_usd)


def _money_lines(outlook: Outlook, seller: str, year: int) -> float | None:
    own = [key for key, series in outlook.series.items() if series.vendor == seller and series.line]
    years = [outlook.line_year(key, year) for key in own]
    return sum(usd.value for usd in years if usd) if years and all(years) else None


def swing_rows(seller: str, year: int, swings: list[DriverSwing]) -> list[dict[str, object]]:
    return [
        {
            "seller": seller,
            "year": year,
            **swing._asdict(),
            "swing_usd": swing.swing_usd,
            "status": "projected",
        }
        for swing in swings
    ]


class DriverTrial(NamedTuple):
    before: Outlook
    after: Outlook
    problems: list[str]
    """Why the edit must be refused."""


def try_drivers(inputs: Inputs, edit: Sequence[Driver], money: Money | None = None) -> DriverTrial:
    money = money or estimate_money(inputs, settle_vendors(inputs), ranges=False)
    before, after = (project(version, money) for version in (inputs, with_edit(inputs, edit)))
    counts = Counter((row.driver, row.year) for row in dict.fromkeys(edit))
    problems = [
        f"{inputs.catalog.label(name)} has {count} rows for {year or 'every year'} in this edit."
        for (name, year), count in counts.items()
        if count > 1
    ]
    # A shift that was overdrawn already does not block an edit elsewhere.
    problems += [
        f"The drivers' points add up over the years. {move.limit}"
        for shift, move in after.limits.items()
        if move.usd and shift not in before.limits
    ]
    return DriverTrial(before, after, problems)
