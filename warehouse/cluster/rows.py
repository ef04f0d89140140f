"""A comparison as rows for scripts: plain numbers, and None for what is unknown."""

from warehouse.cluster.bill import Bill
from warehouse.cluster.compare import Comparison, Network
from warehouse.cluster.designs import BASELINE
from warehouse.cluster.fit import Fit
from warehouse.cluster.ranges import ends, scaled
from warehouse.figures.figure import weakest_evidence

Row = dict[str, object]
_COUNTS = ("tiers", "max_gpus", "switches", "leaves", "spines", "cores", "cards", "links", "optics", "trunks")


def network_rows(comparison: Comparison) -> list[Row]:
    cluster = comparison.cluster
    return [
        {
            "fabric": network.slug,
            "gpus": cluster.gpus,
            "speed_gbps": cluster.speed_gbps,
            "radix": network.radix,
            "planes": cluster.planes,
            "effective_radix": network.radix * cluster.planes,
            "oversubscription": cluster.oversubscription,
            **counts(network.bill),
            **_cost_and_power(network.bill, cluster.gpus),
            **_break_even(comparison, network),
            "refused": network.refusal,
        }
        for network in comparison.networks
    ]


def counts(bill: Bill | None) -> dict[str, int | None]:
    if bill is None:
        return dict.fromkeys(_COUNTS)
    tree = bill.tree
    shape = (len(tree.tiers), tree.max_gpus, tree.switches, *tree.switches_by_tier)
    return dict(zip(_COUNTS, (*shape, tree.gpus, tree.links, bill.optics, tree.trunks), strict=True))


def _cost_and_power(bill: Bill | None, gpus: int) -> Row:
    cost, power, known_power = (bill.cost, bill.power, bill.known_power) if bill else (None, None, None)
    prices = [line.pick.price for line in bill.lines if line.pick.price] if bill else []
    return {
        **ends("cost", "usd", cost),
        **ends("cost_per_gpu", "usd", scaled(cost, 1 / gpus)),
        "evidence": weakest_evidence(price.evidence for price in prices),
        "unpriced": "; ".join(bill.unpriced if bill else []) or None,
        **ends("power", "watts", power),
        **ends("power_per_gpu", "watts", scaled(power, 1 / gpus)),
        **ends("known_power", "watts", known_power),
        "watts_unknown_for": "; ".join(bill.without_watts if bill else []) or None,
    }


def break_even_rows(comparison: Comparison) -> list[Row]:
    return [{"fabric": network.slug, **_break_even(comparison, network)} for network in comparison.networks]


def _break_even(comparison: Comparison, network: Network) -> Row:
    economics, gpus, found = comparison.economics, comparison.cluster.gpus, network.break_even
    loses = network.slug != BASELINE
    return {
        **ends("effective_gpu_hour", "usd", comparison.effective_hour_usd(network)),
        "penalty_pct": economics.penalty_pct if loses else None,
        "monthly_loss_usd": round(economics.monthly_loss(gpus), 2) if loses else None,
        "lifetime_loss_usd": round(economics.lifetime_loss(gpus), 2) if loses else None,
        **ends("saving", "usd", found.saving if found else None),
        **ends("break_even", "pct", found.penalty_pct if found else None),
        "cheaper": found.cheaper if found else None,
    }


def part_rows(comparison: Comparison) -> list[Row]:
    sourcing = ("priced_on", "source", "source_url", "evidence")
    return [
        {
            "fabric": network.slug,
            "role": line.role,
            "part": line.part,
            "layer": line.layer,
            "seller": line.seller,
            "quantity": line.quantity,
            **ends("price", "usd", line.unit_price),
            **ends("cost", "usd", line.cost),
            **ends("power", "watts", line.power),
            **{name: getattr(line.pick.price, name, None) for name in sourcing},
        }
        for network, bill in comparison.built
        for line in bill.lines
    ]


def paid_rows(comparison: Comparison) -> list[Row]:
    return [
        {"fabric": network.slug, "layer": layer, "seller": seller, **ends("cost", "usd", cost)}
        for network, bill in comparison.built
        for (layer, seller), cost in bill.paid(lambda line: (line.layer, line.seller)).items()
    ]


def fit_rows(fit: Fit) -> list[Row]:
    """The rules that apply, the deciding one first."""
    return [
        {
            "choice": rule.choice if position else fit.choice,
            "decides": not position,
            "reason": rule.reason,
            "team_advice": None if position else fit.team.advice,
        }
        for position, rule in enumerate(fit.rules)
    ]


def deployment_rows(fit: Fit) -> list[Row]:
    return [
        {**deployment.model_dump(), "similar_size": position < fit.similar}
        for position, deployment in enumerate(fit.deployments)
    ]
