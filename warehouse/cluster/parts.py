"""Which priced part fills each role in a design. A part fits by what it is, whatever it is called."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from warehouse.cluster.designs import Design, Kit
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.entered import Price
from warehouse.records.fields import Layer, name_key

Role = Literal["switch", "card", "switch_optic", "card_optic", "cable"]


@dataclass(frozen=True)
class RoleFacts:
    name: str
    kind: str
    layer: Layer
    unnamed_seller: str
    """Who is paid when the price row names no vendor."""


ROLES: dict[Role, RoleFacts] = {
    "switch": RoleFacts("Switches", "switch", "switch_system", "switch_makers"),
    "card": RoleFacts("Network cards", "nic", "nic", "card_makers"),
    "switch_optic": RoleFacts("Optics in switches", "optic", "optics", "optics_makers"),
    "card_optic": RoleFacts("Optics in cards", "optic", "optics", "optics_makers"),
    "cable": RoleFacts("Fibre trunks", "cable", "cable", "cable_makers"),
}


@dataclass(frozen=True)
class ChosenPart:
    price: Price | None
    """None where no priced part fits."""
    ports: int
    """How many ports of the card's speed one piece carries."""
    wanted: str
    """The part in general words: "800G optic"."""
    columns: str
    """What a price row must say to fit."""
    fitting: tuple[Price, ...]
    misfits: tuple[Price, ...] = ()
    """Switches of the right fabric and seller, whose ports are too few or too slow."""


@dataclass(frozen=True)
class PricedParts:
    """The priced parts, as one design sees them at one speed."""

    design: Design
    speed_gbps: int
    prices: Sequence[Price]
    chosen: Sequence[Price]
    rival_vendors: Sequence[str]

    @property
    def kit(self) -> Kit:
        return self.design.speeds[self.speed_gbps]

    def picks(self, radix: int | None) -> dict[Role, ChosenPart]:
        switch = self._switch(radix)
        return {
            "switch": switch,
            "card": self._by_speed("nic", "network card", (self.speed_gbps,), self.kit.card),
            "switch_optic": self._by_speed(
                "optic", "optic", self._module_sizes(switch.price), self.kit.switch_optic, self.kit.card_optic
            ),
            "card_optic": self._by_speed("optic", "optic", (self.speed_gbps,), self.kit.card_optic),
            "cable": self._cable(),
        }

    def is_own(self, price: Price) -> bool:
        """Whether the part is meant for this design, fit or not. A switch serves only the fabric it names."""
        if price.part_kind == "switch":
            return price.fabric == self.design.fabric and self._sells_switch(price.vendor)
        return price.fabric in (self.design.fabric, "either")

    def _of_kind(self, kind: str) -> list[Price]:
        """The most recently priced first."""
        found = [p for p in self.prices if p.part_kind == kind and self.is_own(p)]
        return sorted(found, key=lambda price: price.priced_on or "", reverse=True)

    def _preferred(self, fitting: list[Price], *defaults: str | None) -> list[Price]:
        """The user's choice alone if there is one; otherwise all, the defaults first."""
        if chosen := [price for price in fitting if price in self.chosen]:
            return chosen[:1]
        named = [price for name in defaults for price in fitting if _is_called(price, name)]
        return named + fitting

    def _by_speed(self, kind: str, noun: str, sizes: tuple[int, ...], *defaults: str) -> ChosenPart:
        def gbps(price: Price) -> int:
            return price.port_speed_gbps * (price.ports or 1) if price.port_speed_gbps else sizes[0]

        # A row that gives no speed is taken at its word only where it was asked for by name.
        fitting = [
            price
            for price in self._of_kind(kind)
            if gbps(price) in sizes
            and (price.port_speed_gbps or price in self.chosen or _is_called(price, defaults[0]))
        ]
        fitting.sort(key=gbps, reverse=True)
        price = next(iter(self._preferred(fitting, *defaults)), None)
        ports = (gbps(price) if price else sizes[0]) // self.speed_gbps
        columns = f"kind {kind} and port speed {sizes[0]}"
        return ChosenPart(price, ports, f"{sizes[0]}G {noun}", columns, tuple(fitting))

    def _cable(self) -> ChosenPart:
        fitting = self._of_kind("cable")
        price = next(iter(self._preferred(fitting, self.kit.cable)), None)
        return ChosenPart(price, 1, "fibre trunk", "kind cable", tuple(fitting))

    def _switch(self, radix: int | None) -> ChosenPart:
        offered = self._of_kind("switch")
        fitting = [
            price
            for price in offered
            if self._port_speed(price) % self.speed_gbps == 0 and self._radix(price) >= (radix or 0)
        ]
        preferred = self._preferred(fitting, self.kit.switch)
        price = next(iter(sorted(preferred, key=self._radix) if radix else preferred), None)
        ports = self._radix(price) if price or not radix else radix
        count, gbps = (radix, self.speed_gbps) if radix else (self.kit.ports, self.kit.port_speed_gbps)
        columns = (
            f"kind switch, fabric {self.design.fabric}, {self._vendor_words()}"
            f"and its ports and their speed (such as {count} and {gbps})"
        )
        misfits = tuple(price for price in offered if price not in fitting)
        return ChosenPart(price, ports, f"{count}-port {gbps}G switch", columns, tuple(fitting), misfits)

    def _sells_switch(self, vendor: str | None) -> bool:
        slug = name_key(vendor or "")
        if self.design.switch_vendor:
            return slug == name_key(self.design.switch_vendor)
        return slug not in map(name_key, self.rival_vendors)

    def _vendor_words(self) -> str:
        if self.design.switch_vendor:
            return f"vendor {self.design.switch_vendor}, "
        return f"any vendor but {listed(list(self.rival_vendors), 'or')}, " if self.rival_vendors else ""

    def _port_speed(self, switch: Price | None) -> int:
        return (switch and switch.port_speed_gbps) or self.kit.port_speed_gbps

    def _radix(self, switch: Price | None) -> int:
        """Its ports, each split to the card's speed."""
        return ((switch and switch.ports) or self.kit.ports) * self._port_speed(switch) // self.speed_gbps

    def _module_sizes(self, switch: Price | None) -> tuple[int, ...]:
        """Only the catalog knows of twin-port cages; any other switch takes one module a port."""
        if switch is None or _is_called(switch, self.kit.switch):
            return self.kit.module_gbps
        return (self._port_speed(switch),)


def _is_called(price: Price, name: str | None) -> bool:
    return name is not None and name_key(price.part) == name_key(name)


def find_part(name: str, prices: Sequence[Price]) -> Price:
    """By its whole name, or by a piece that only one part's name has."""
    found = [price for price in prices if _is_called(price, name)] or [
        price for price in prices if name_key(name) in name_key(price.part)
    ]
    if len(found) != 1:
        names = "; ".join(price.part for price in found or prices)
        problem = "More than one priced part matches" if found else "No priced part is called"
        raise InputError(f"{problem} {name!r}. Choose from: {names}.")
    return found[0]
