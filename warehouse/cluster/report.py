"""A comparison in a reader's words: the tables and sentences that the command and the page share."""

from collections.abc import Callable

from warehouse.cluster.bill import Bill, BillLine
from warehouse.cluster.compare import Comparison, Network
from warehouse.cluster.fit import Fit
from warehouse.cluster.parts import ROLES
from warehouse.cluster.ranges import dollars, hourly, points, scaled, watts, whole_dollars
from warehouse.cluster.rows import counts
from warehouse.figures.wording import amount

TextRow = dict[str, str]
Label = Callable[[str], str]
UNPRICED = "unpriced"
_COUNT_NAMES = {
    "tiers": "Tiers",
    "max_gpus": "GPUs that these tiers can hold",
    "switches": "Switches",
    "leaves": "… leaves",
    "spines": "… spines",
    "cores": "… cores",
    "cards": "Network cards",
    "links": "Links",
    "optics": "Optics",
    "trunks": "Fibre trunks",
}


def _side_by_side(heading: str, columns: dict[str, TextRow]) -> list[TextRow]:
    names = dict.fromkeys(name for column in columns.values() for name in column)
    return [
        {heading: name, **{title: cells.get(name, "–") for title, cells in columns.items()}} for name in names
    ]


def network_table(comparison: Comparison) -> list[TextRow]:
    planes = comparison.cluster.planes
    return _side_by_side("Network", {n.design.name: _network_column(n, planes) for n in comparison.networks})


def _network_column(network: Network, planes: int) -> TextRow:
    split = f", split to {network.radix * planes:,}" if planes > 1 else ""
    column = {"Radix": f"{network.radix:,}{split}"}
    if not (bill := network.bill):
        return {**column, "Tiers": "does not fit"}
    column |= {_COUNT_NAMES[name]: f"{count:,}" for name, count in counts(bill).items() if count}
    gpus = bill.tree.gpus
    return {
        **column,
        "Cost": dollars(bill.cost, UNPRICED),
        "Cost per GPU": dollars(scaled(bill.cost, 1 / gpus), UNPRICED),
        "Power": power_words(bill, 1),
        "Power per GPU": power_words(bill, 1 / gpus),
    }


def power_words(bill: Bill, factor: float) -> str:
    if bill.power or not bill.known_power:
        return watts(scaled(bill.power, factor))
    return f"{watts(scaled(bill.known_power, factor))} + unknown"


def paid_by_layer(comparison: Comparison, label: Label) -> list[TextRow]:
    return _paid_table(comparison, "Layer", lambda line: (label(line.layer),))


def paid_by_seller(comparison: Comparison, label: Label) -> list[TextRow]:
    return _paid_table(comparison, "Seller", lambda line: (label(line.seller),))


def _paid_table(comparison: Comparison, heading: str, key: Callable[[BillLine], tuple[str]]) -> list[TextRow]:
    columns = {
        network.design.name: {name: dollars(cost, UNPRICED) for (name,), cost in bill.paid(key).items()}
        for network, bill in comparison.built
    }
    return _side_by_side(heading, columns)


def part_table(bill: Bill, label: Label) -> list[TextRow]:
    return [
        {
            "Role": ROLES[line.role].name,
            "Part": line.part,
            "Seller": label(line.seller),
            "Count": f"{line.quantity:,}",
            "Each": whole_dollars(line.unit_price, UNPRICED),
            "Cost": dollars(line.cost, UNPRICED),
            "Power": watts(line.power),
        }
        for line in bill.lines
    ]


def break_even_table(comparison: Comparison) -> list[TextRow]:
    columns = {}
    for network in comparison.networks:
        column = {"Cost per effective GPU-hour": hourly(comparison.effective_hour_usd(network))}
        if found := network.break_even:
            column["Saved once on the network"] = dollars(found.saving)
            if comparison.economics.staffing_usd:
                column["Saved after staffing"] = dollars(found.net_saving)
            column["Break-even penalty"] = points(found.penalty_pct)
        columns[network.design.name] = column
    return _side_by_side("Against InfiniBand", columns)


def loss_sentence(comparison: Comparison) -> str:
    economics, gpus = comparison.economics, comparison.cluster.gpus
    life = "1 year" if economics.years == 1 else f"{economics.years:g} years"
    return (
        f"At ${economics.gpu_hour_usd:,.2f} a GPU-hour and {economics.utilisation_pct:g}% utilisation, a "
        f"{economics.penalty_pct:g}% throughput penalty loses {amount(economics.monthly_loss(gpus))} a "
        f"month: {amount(economics.lifetime_loss(gpus))} over {life}."
    )


def break_even_sentence(network: Network) -> str:
    name, found = network.design.name, network.break_even
    if found is None:
        return f"No break-even for {name}: {network.no_break_even}"
    penalty = found.penalty_pct
    if penalty.high <= 0:
        crossing = f"{name} saves nothing here, even with no penalty."
    elif penalty.low < 0:
        crossing = (
            f"{name} may save nothing; at its best prices it breaks even at {penalty.high:.2f} points "
            "of throughput."
        )
    else:
        crossing = f"{name} breaks even at {points(penalty)} of throughput."
    verdicts = {
        "ethernet": "it is the cheaper",
        "infiniband": "InfiniBand is the cheaper",
        "too_close": "the two are too close to call",
    }
    return f"{crossing} At a {found.economics.penalty_pct:g}% penalty {verdicts[found.cheaper]}."


def fit_sentence(fit: Fit) -> str:
    return f"{fit.workload.name} on {fit.gpus:,} GPUs: {fit.choice}."


def fit_reasons(fit: Fit) -> list[str]:
    deciding, *others = fit.rules
    also = [f"Other advice ({rule.choice}): {rule.reason}" for rule in others]
    return [deciding.reason, *also, fit.team.advice]


def deployments_heading(fit: Fit) -> str:
    if not fit.deployments:
        return "No deployment with a size is on record"
    if fit.similar == len(fit.deployments):
        return "Recorded deployments of similar size"
    return f"The recorded deployments nearest in size ({fit.similar or 'none'} of similar size)"


def deployment_table(fit: Fit, label: Label) -> list[TextRow]:
    return [
        {
            "Cluster": row.cluster,
            "Operator": row.operator,
            "Accelerators": f"{row.accelerators:,}",
            "Fabric": label(row.fabric),
            "Date": row.date + " (planned)" * (row.status == "planned"),
            "Evidence": row.evidence,
        }
        for row in fit.deployments
    ]
