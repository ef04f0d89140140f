"""The drivers in force, and the mix that they give by a quarter."""

from dataclasses import dataclass, replace

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval
from warehouse.home.cache import digest
from warehouse.outlook.mix import Mix
from warehouse.records.assumed import Driver
from warehouse.records.fields import DriverName
from warehouse.records.provenance import Sourced
from warehouse.stores.inputs import Inputs

InForce = tuple[Sourced[Driver], Figure]


@dataclass(frozen=True)
class Drivers:
    rows: dict[tuple[DriverName, int | None], InForce]
    """By driver and year. A row with no year serves each year that has none."""

    def figure(self, name: DriverName, year: int | None) -> Figure | None:
        found = self.rows.get((name, year)) or self.rows.get((name, None))
        return found[1] if found else None

    def carried(self, name: DriverName, year: int) -> Figure | None:
        """A rate, a share or a level holds until a later year has its own."""
        earlier = [own for driver, own in self.rows if driver == name and own and own <= year]
        return self.figure(name, year) or (self.figure(name, max(earlier)) if earlier else None)

    def nearest(self, name: DriverName, year: int) -> Figure | None:
        """As `carried`, and the first year's serves the years before it."""
        years = [own for driver, own in self.rows if driver == name and own]
        return self.carried(name, year) or self.carried(name, min(years, default=year))

    def growth(self, year: int) -> Figure | None:
        return self.nearest("growth_beyond_guidance", year)

    def mix(self, since: int, quarter: int) -> Mix:
        """What has shifted by a calendar quarter, since one whose mix is known."""
        before, now = self._cpo_level(since), self._cpo_level(quarter)
        share, paid = (
            self.nearest(name, quarter // 4)
            for name in ("nvidia_share_of_moved", "cpo_paid_to_switch_seller")
        )
        return Mix(
            self._points("infiniband_to_ethernet", since, quarter),
            share.value if share else None,
            self._points("scale_up_to_ethernet", since, quarter),
            100 * (now - before) / (100 - before) if before < 100 else 0.0,
            paid.value if paid else 0.0,
        )

    def behind(self, names: tuple[DriverName, ...], since: int, quarter: int) -> list[Figure]:
        """The rows that `mix` reads."""
        years = range(since // 4, quarter // 4 + 1)
        return list(dict.fromkeys(filter(None, (self.carried(n, year) for n in names for year in years))))

    def _points(self, name: DriverName, since: int, quarter: int) -> float:
        yearly = (self.figure(name, step // 4) for step in range(since + 1, quarter + 1))
        return sum(figure.value / 4 for figure in yearly if figure)

    def _cpo_level(self, quarter: int) -> float:
        ends = [self.carried("cpo_share_of_ports", quarter // 4 - back) for back in (1, 0)]
        first, last = (figure.value if figure else 0.0 for figure in ends)
        return first + (last - first) * (quarter % 4 + 1) / 4

    def at_end(self, name: DriverName, end: str) -> "Drivers":
        """With one driver at its `low` or its `high` in every year."""
        moved = {
            key: (row, replace(figure, interval=Interval.point(getattr(figure, end))))
            for key, (row, figure) in self.rows.items()
            if key[0] == name
        }
        return Drivers(self.rows | moved)


def drivers_in_force(inputs: Inputs) -> Drivers:
    """A later row replaces an earlier one of its year. With no year, it replaces every year's."""
    rows: dict[tuple[DriverName, int | None], Sourced[Driver]] = {}
    for row in sorted(
        inputs.of(Driver), key=lambda row: (row.sequence[:1], row.record.year is not None, row.sequence)
    ):
        name, year = row.record.driver, row.record.year
        if year is None:
            rows = {key: kept for key, kept in rows.items() if key[0] != name}
        rows[name, year] = row
    return Drivers({key: (row, _figure(inputs.catalog, row)) for key, row in rows.items()})


def _figure(catalog: Catalog, sourced: Sourced[Driver]) -> Figure:
    row, is_own = sourced.record, sourced.origin == "user"
    return Figure(
        f"assumed.{digest(row.kind, row.model_dump_json(exclude_none=True))[:12]}",
        f"{catalog.label(row.driver)}, {row.year or 'every year'}",
        Interval(float(row.mid_pct), float(row.low_pct), float(row.high_pct)),
        "percent",
        "estimated",
        None,
        f"assumed ({row.basis})",
        source="Your assumption" if is_own else "Starter assumption (model-made)",
        published_on=row.set_on.isoformat(),
        note=row.rationale,
        is_edited=is_own,
    )
