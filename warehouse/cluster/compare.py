"""One cluster, built on each fabric."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from warehouse.cluster.bill import Bill, bill_for
from warehouse.cluster.break_even import MOST_PENALTY_PCT, BreakEven, Economics
from warehouse.cluster.designs import BASELINE, ClusterCatalog, Design
from warehouse.cluster.parts import PricedParts, find_part
from warehouse.cluster.topology import check_shape, fat_tree
from warehouse.errors import InputError
from warehouse.figures.figure import Interval
from warehouse.figures.wording import amount
from warehouse.records.entered import Price


@dataclass(frozen=True)
class Cluster:
    gpus: int
    speed_gbps: int
    radix: int | None = None
    """Ports of the card's speed on a switch. Left out, each fabric has its own switch's."""
    planes: int = 1
    oversubscription: float = 1
    fabrics: Sequence[str] = ()
    """Left out, all of them."""
    parts: Sequence[str] = ()
    """Priced parts to use in place of the defaults, wherever they fit."""


@dataclass(frozen=True)
class Network:
    slug: str
    design: Design
    radix: int
    bill: Bill | None
    refusal: str | None = None
    """Why there is no bill."""
    break_even: BreakEven | None = None
    no_break_even: str | None = None
    """Why there is none, for any network but the baseline."""

    @property
    def cost(self) -> Interval | None:
        return self.bill.cost if self.bill else None


@dataclass(frozen=True)
class Comparison:
    cluster: Cluster
    economics: Economics
    networks: tuple[Network, ...]
    unplaced: tuple[Price, ...]
    """Priced switches that belong to no design."""

    @property
    def built(self) -> list[tuple[Network, Bill]]:
        return [(network, network.bill) for network in self.networks if network.bill]

    @property
    def challengers(self) -> list[Network]:
        return [network for network in self.networks if network.slug != BASELINE]

    def effective_hour_usd(self, network: Network) -> Interval | None:
        if network.slug == BASELINE:
            return Interval.point(self.economics.gpu_hour_usd)
        found = network.break_even
        return found.effective_hour_usd(self.economics.penalty_pct) if found else None

    def penalties_to_chart(self, steps: int = 60) -> list[float]:
        """From none to beyond both the stated penalty and every break-even."""
        crossings = [network.break_even.penalty_pct.high for network in self.networks if network.break_even]
        last = min(MOST_PENALTY_PCT, 1.5 * max(1, self.economics.penalty_pct, *crossings))
        return [last * step / steps for step in range(steps + 1)]


def compare(
    cluster: Cluster, economics: Economics, catalog: ClusterCatalog, prices: Sequence[Price]
) -> Comparison:
    """A fabric that cannot be built says why; if none that was asked for can be, that is an error."""
    check_shape(cluster.gpus, cluster.radix, cluster.planes, cluster.oversubscription)
    catalog.require_speed(cluster.speed_gbps)
    asked = {slug for name in cluster.fabrics for slug in catalog.named(name)} or set(catalog.designs)
    chosen = [find_part(name, prices) for name in cluster.parts]
    shops = {
        slug: PricedParts(design, cluster.speed_gbps, prices, chosen, catalog.rival_vendors(design))
        for slug, design in catalog.designs.items()
    }
    misfits = _misfits(chosen, [shops[slug] for slug in asked], shops[BASELINE], cluster.radix)
    networks = {slug: _build(slug, cluster, shop, misfits) for slug, shop in shops.items()}
    shown = [network for slug, network in networks.items() if slug in asked]
    if not any(network.bill for network in shown):
        raise InputError(max(shown, key=lambda network: network.radix).refusal)
    baseline = networks[BASELINE]
    return Comparison(
        cluster,
        economics,
        tuple(n if n is baseline else _set_against(n, baseline, cluster.gpus, economics) for n in shown),
        tuple(
            price
            for price in prices
            if price.part_kind == "switch" and not any(shop.is_own(price) for shop in shops.values())
        ),
    )


def _misfits(
    chosen: list[Price], asked: list[PricedParts], baseline: PricedParts, radix: int | None
) -> list[Price]:
    """The chosen parts that no design in the comparison takes."""
    shops = [baseline, *asked]
    used = [pick.price for shop in shops for pick in shop.picks(radix).values()]
    for price in chosen:
        if price not in used and not any(shop.is_own(price) for shop in asked):
            raise InputError(
                f"{price.part} has no place in this cluster: it serves none of the fabrics asked for."
            )
    return [price for price in chosen if price not in used]


def _build(slug: str, cluster: Cluster, shop: PricedParts, misfits: list[Price]) -> Network:
    picks = shop.picks(cluster.radix)
    radix = cluster.radix or picks["switch"].ports
    if misfit := next(filter(shop.is_own, misfits), None):
        reason = (
            f"{misfit.part} has no place in this cluster: its speed or ports do not fit, "
            "or another chosen part took its place."
        )
        return Network(slug, shop.design, radix, None, reason)
    try:
        tree = fat_tree(cluster.gpus, radix, cluster.planes, cluster.oversubscription)
    except InputError as error:
        return Network(slug, shop.design, radix, None, str(error))
    return Network(slug, shop.design, radix, bill_for(tree, picks))


def _set_against(ethernet: Network, infiniband: Network, gpus: int, economics: Economics) -> Network:
    saving = _saving(ethernet, infiniband, gpus, economics)
    if saving is None:
        lacking = infiniband.design.name if ethernet.cost or economics.ethernet_per_gpu_usd else "it"
        reason = f"{lacking} has no total. Type its network's price per GPU to compare."
        return replace(ethernet, no_break_even=reason)
    found = BreakEven(gpus, economics, saving)
    if found.penalty_pct.high >= 100:
        reason = (
            f"the saving, {amount(found.net_saving.high)}, is more than the cluster's whole-life cost, "
            f"{amount(economics.lifetime_cost(gpus))}. The GPU-hour cost must include the network."
        )
        return replace(ethernet, no_break_even=reason)
    return replace(ethernet, break_even=found)


def _saving(ethernet: Network, infiniband: Network, gpus: int, economics: Economics) -> Interval | None:
    if economics.typed_saving:
        return economics.typed_saving
    typed = (economics.infiniband_per_gpu_usd, economics.ethernet_per_gpu_usd)
    if not any(typed):
        return infiniband.bill.costs_more_than(ethernet.bill) if infiniband.bill and ethernet.bill else None
    first, second = (
        Interval.point(price * gpus) if price else network.cost
        for price, network in zip(typed, (infiniband, ethernet), strict=True)
    )
    return first.minus(second) if first and second else None
