"""The drivers' sheet: a cell for each driver and year, and the mix that they give by a quarter."""

from typing import NamedTuple, get_args

from pipelines.exports.grid import FIRST_YEAR, Grid, year_span
from pipelines.exports.sheets import Input
from pipelines.exports.terms import Term, added, greatest, quotient, term
from warehouse.outlook.forward import Outlook
from warehouse.records.fields import DRIVER_LIMITS, DriverName

_NOT_CARRIED: tuple[DriverName, ...] = "infiniband_to_ethernet", "scale_up_to_ethernet"
"""Points that move in a year. Every other driver holds until a later year has its own."""


class MixTerms(NamedTuple):
    """As fractions."""

    to_ethernet: Term
    incumbent_share: Term | None
    scale_up: Term
    cpo_ports: Term
    cpo_paid: Term


class DriverCells:
    def __init__(self, outlook: Outlook, last_year: int) -> None:
        self._drivers = outlook.drivers
        years = [year_span(year) for year in range(FIRST_YEAR, last_year + 1)]
        self.grid = Grid(
            "Drivers",
            "What carries the outlook past guidance",
            years,
            outlook.last_reported,
            "The base scenario, in percent or in points of spend that move in the year",
        )
        lines = (series for series in outlook.series.values() if series.line)
        first = min((quarter for series in lines for quarter in series.projections), default=0) // 4
        for name in get_args(DriverName):
            self.grid.add(name, outlook.catalog.label(name), "detail", "0.0")
            for year in range(FIRST_YEAR, last_year + 1):
                if year >= first or (name, year) in self._drivers.rows:
                    self._put(name, year)

    def _put(self, name: DriverName, year: int) -> None:
        before = self.grid.get(name, year_span(year - 1))
        is_carried = name not in _NOT_CARRIED and not self._drivers.figure(name, year)
        if value := self._in_force(name, year):
            typed = Input(value.value, DRIVER_LIMITS[name][:2])
            self.grid.invite(name, year_span(year), before if before and is_carried else typed)

    def _in_force(self, name: DriverName, year: int) -> Term | None:
        """A shift that nobody assumed is no shift. A rate or a share that nobody assumed is unknown."""
        if name in _NOT_CARRIED:
            figure = self._drivers.figure(name, year)
        elif name == "cpo_share_of_ports":
            figure = self._drivers.carried(name, year)
        else:
            figure = self._drivers.nearest(name, year)
        if figure:
            return term(figure.value)
        return None if name in ("growth_beyond_guidance", "nvidia_share_of_moved") else term(0)

    def pct(self, name: DriverName, year: int) -> Term | None:
        return self.grid.get(name, year_span(year)) or self._in_force(name, year)

    def _shift_pct(self, name: DriverName, year: int) -> Term:
        return self.pct(name, year) or term(0)

    def _points(self, name: DriverName, since: int, quarter: int) -> Term:
        return added(self._shift_pct(name, step // 4) for step in range(since + 1, quarter + 1)) / 400

    def _cpo_pct(self, quarter: int) -> Term:
        first, last = (self._shift_pct("cpo_share_of_ports", quarter // 4 - back) for back in (1, 0))
        return first + (last - first) * ((quarter % 4 + 1) / 4)

    def mix(self, since: int, quarter: int) -> MixTerms:
        before, now = self._cpo_pct(since), self._cpo_pct(quarter)
        share = self.pct("nvidia_share_of_moved", quarter // 4)
        return MixTerms(
            self._points("infiniband_to_ethernet", since, quarter),
            share / 100 if share else None,
            self._points("scale_up_to_ethernet", since, quarter),
            greatest(quotient(now - before, term(100) - before), 0),
            self._shift_pct("cpo_paid_to_switch_seller", quarter // 4) / 100,
        )
