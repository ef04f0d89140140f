"""The catalog's `[cluster]` section: the fabrics that are compared, and their default parts."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from warehouse.catalog import Catalog, Item, Named
from warehouse.cluster.break_even import Economics
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.fields import Fabric, name_key

BASELINE = "infiniband"
"""The design that the others are set against."""


class Kit(Item):
    """The default parts at one card speed, by their names in `prices`."""

    switch: str | None = None
    """Left out, any priced switch that fits is taken."""
    ports: PositiveInt
    port_speed_gbps: PositiveInt
    """With `ports`, the switch's size where no price row gives it."""
    module_gbps: tuple[PositiveInt, ...] = Field(min_length=1)
    """The sizes of transceiver that go in the switch, the default first."""
    card: str
    card_optic: str
    switch_optic: str
    cable: str
    note: str | None = None


class Design(Named):
    fabric: Fabric
    switch_vendor: str | None = None
    """Left out, it takes the switches of every vendor that no other design of its fabric names."""
    speeds: dict[PositiveInt, Kit]

    @model_validator(mode="after")
    def _ports_split_whole(self) -> Self:
        for speed, kit in self.speeds.items():
            if any(size % speed for size in (kit.port_speed_gbps, *kit.module_gbps)):
                raise ValueError(f"the ports and modules at {speed}G must be whole multiples of {speed}G")
        return self


class Defaults(Item):
    speed_gbps: int
    gpu_hour_usd: float
    utilisation_pct: float
    years: float
    penalty_pct: float
    staffing_usd: float

    def economics(self, **given: float | None) -> Economics:
        """These defaults, under whatever is given."""
        usual = self.model_dump(exclude={"speed_gbps"})
        return Economics(**usual | {name: value for name, value in given.items() if value is not None})


class ClusterCatalog(Item):
    defaults: Defaults
    designs: dict[str, Design]

    @classmethod
    def of(cls, catalog: Catalog) -> "ClusterCatalog":
        return catalog.section("cluster", cls)

    @property
    def speeds(self) -> list[int]:
        """Those at which every design has parts."""
        return sorted(set.intersection(*(set(design.speeds) for design in self.designs.values())))

    def require_speed(self, speed_gbps: int) -> None:
        if speed_gbps not in self.speeds:
            raise InputError(
                f"The speed must be {listed([str(speed) for speed in self.speeds], 'or')} (Gb/s), not "
                f"{speed_gbps:,}: the catalog has default parts for no other."
            )

    def named(self, name: str) -> list[str]:
        """The designs that a user means: `ethernet` is all of those on Ethernet."""
        found = [
            slug
            for slug, design in self.designs.items()
            if name_key(name) in map(name_key, (slug, design.name, design.fabric, *design.aliases))
        ]
        if not found:
            raise InputError(f"No fabric is called {name!r}. Choose {listed(list(self.designs), 'or')}.")
        return found

    def rival_vendors(self, design: Design) -> list[str]:
        """The vendors whose switches belong to another design of the same fabric."""
        return [
            other.switch_vendor
            for other in self.designs.values()
            if other.fabric == design.fabric and other.switch_vendor not in (None, design.switch_vendor)
        ]
