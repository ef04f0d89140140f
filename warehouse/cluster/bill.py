"""One design's bill of materials: what is bought, what it costs and draws, and who is paid."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from warehouse.cluster.parts import ROLES, ChosenPart, Role
from warehouse.cluster.ranges import between, scaled, total
from warehouse.cluster.topology import FatTree
from warehouse.figures.figure import Interval, added
from warehouse.records.grouping import grouped


@dataclass(frozen=True)
class BillLine:
    role: Role
    pick: ChosenPart
    quantity: int
    used_share: float = 1
    """Below 1 for a switch with more ports than the radix asked for."""

    @property
    def part(self) -> str:
        return self.pick.price.part if self.pick.price else self.pick.wanted

    @property
    def seller(self) -> str:
        return (self.pick.price and self.pick.price.vendor) or ROLES[self.role].unnamed_seller

    @property
    def layer(self) -> str:
        return ROLES[self.role].layer

    @property
    def unit_price(self) -> Interval | None:
        """The low end pays only for the ports that are used, and the high end for the whole piece."""
        if not (price := self.pick.price):
            return None
        return between(float(price.price_low_usd) * self.used_share, float(price.price_high_usd))

    @property
    def cost(self) -> Interval | None:
        return scaled(self.unit_price, self.quantity)

    @property
    def power(self) -> Interval | None:
        if (price := self.pick.price) and price.watts is not None:
            return between(float(price.watts) * self.used_share, float(price.watts)).scaled(self.quantity)
        # Fibre is passive.
        return Interval.point(0) if self.role == "cable" else None


@dataclass(frozen=True)
class Bill:
    tree: FatTree
    lines: tuple[BillLine, ...]

    @property
    def cost(self) -> Interval | None:
        return total(line.cost for line in self.lines)

    @property
    def power(self) -> Interval | None:
        return total(line.power for line in self.lines)

    @property
    def known_power(self) -> Interval | None:
        """That of the parts whose watts are known, if any are: a floor, not the total."""
        known = added(line.power for line in self.lines if line.power)
        return known if known.high or self.power else None

    @property
    def optics(self) -> int:
        return sum(line.quantity for line in self.lines if line.layer == "optics")

    @property
    def unpriced(self) -> list[str]:
        return list(dict.fromkeys(line.part for line in self.lines if line.cost is None))

    @property
    def without_watts(self) -> list[str]:
        return list(dict.fromkeys(line.part for line in self.lines if line.power is None))

    def paid(self, key: Callable[[BillLine], tuple[str, ...]]) -> dict[tuple[str, ...], Interval | None]:
        """The cost in groups. A group that has an unpriced part is None."""
        return {name: total(line.cost for line in lines) for name, lines in grouped(self.lines, key).items()}

    def costs_more_than(self, other: "Bill") -> Interval | None:
        """A part that both buy has one price, so only the difference in its quantity counts."""
        extra: Counter[tuple[str, Interval]] = Counter()
        for sign, bill in ((1, self), (-1, other)):
            for line in bill.lines:
                if line.unit_price is None:
                    return None
                extra[line.part, line.unit_price] += sign * line.quantity
        return added(price.times(Interval.point(count)) for (_, price), count in extra.items())


def bill_for(tree: FatTree, picks: dict[Role, ChosenPart]) -> Bill:
    quantities: dict[Role, int] = {
        "card": tree.gpus,
        "switch_optic": tree.switch_modules(picks["switch_optic"].ports),
        "card_optic": tree.gpus,
        "cable": tree.trunks,
    }
    switches = BillLine("switch", picks["switch"], tree.switches, tree.radix / picks["switch"].ports)
    return Bill(tree, (switches, *(BillLine(role, picks[role], count) for role, count in quantities.items())))
