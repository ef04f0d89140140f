"""What a reader must know before quoting a comparison, and how to fill its gaps."""

from collections.abc import Iterable, Iterator

from warehouse.cluster.bill import Bill, BillLine
from warehouse.cluster.compare import Comparison, Network
from warehouse.records.entered import Price

HOW_TO_ADD = (
    "Add a price on the dashboard's Add data page, or run `fabricscope template price`, fill in a row and "
    "run `fabricscope ingest price.xlsx`. A row with the name of a listed part replaces its price, "
    "and keeps what it leaves blank."
)


def price_caveat(comparison: Comparison) -> str:
    used = _used(comparison)
    unverified = sum(price.evidence == "unverified" for price in used)
    share = "All" if unverified == len(used) else f"{unverified} of the {len(used)}"
    opening = f"{share} prices used are unverified asking prices. " if unverified else ""
    return f"{opening}Large buyers negotiate their own. Software, support and installation are left out."


def gaps(comparison: Comparison) -> list[str]:
    """Why a fabric has no total, and what would give it one."""
    refusals = [f"{n.design.name}: {n.refusal}" for n in comparison.networks if n.refusal]
    requests = [
        _request(network, line) for network, bill in comparison.built for line in bill.lines if not line.cost
    ]
    unplaced = [
        f"{price.part} is not used: a switch serves only its own fabric, and this one's is {price.fabric}. "
        "Enter its price again with the fabric infiniband or ethernet."
        for price in comparison.unplaced
    ]
    return refusals + list(dict.fromkeys(requests)) + unplaced


def _request(network: Network, line: BillLine) -> str:
    misfits = f" Priced, but with too few or too slow ports: {names(line.pick.misfits)}."
    return (
        f"{network.design.name} has no total: its {line.pick.wanted} is unpriced. Give it a price row under "
        f"any name, with {line.pick.columns}.{misfits if line.pick.misfits else ''}"
    )


def names(prices: Iterable[Price]) -> str:
    return "; ".join(price.part for price in prices)


def assumptions(comparison: Comparison) -> list[str]:
    notes = [note for network, bill in comparison.built for note in _about(network, bill, comparison)]
    planes, speed = comparison.cluster.planes, comparison.cluster.speed_gbps
    if planes > 1:
        notes.append(
            f"Each of the {planes} planes has switches of its own. Every switch, card and optic is taken to "
            f"split a port into {planes} links of {speed / planes:g}G, which not all can. The panels that "
            "sort the fibres between planes are not priced."
        )
    if silent := [p for p in _used(comparison) if p.watts is None and p.part_kind != "cable"]:
        notes.append(f"Power is partial, because these price rows give no watts: {names(silent)}.")
    return notes


def spare_parts(comparison: Comparison) -> list[Price]:
    """Priced parts that would fit, and that no fabric uses."""
    used = _used(comparison)
    return [price for price in fitting_parts(comparison) if price not in used]


def fitting_parts(comparison: Comparison) -> list[Price]:
    return list(dict.fromkeys(price for line in _lines(comparison) for price in line.pick.fitting))


def _lines(comparison: Comparison) -> list[BillLine]:
    return [line for _, bill in comparison.built for line in bill.lines]


def _used(comparison: Comparison) -> list[Price]:
    return list(dict.fromkeys(line.pick.price for line in _lines(comparison) if line.pick.price))


def _about(network: Network, bill: Bill, comparison: Comparison) -> Iterator[str]:
    name, tree, switches = network.design.name, bill.tree, bill.lines[0]
    kit = network.design.speeds[comparison.cluster.speed_gbps]
    if kit.note and switches.part == kit.switch:
        yield f"{name}: {kit.note}"
    if switches.used_share < 1:
        yield (
            f"{name}: the {switches.part} has {switches.pick.ports} ports of this speed, not {tree.radix}. "
            f"The low end pays for {tree.radix} of them, and the high end for the whole switch."
        )
    if (price := switches.pick.price) and not (price.ports and price.port_speed_gbps):
        yield (
            f"{name}: the price row for {price.part} leaves out its ports or their speed, so it is taken to "
            f"have {price.ports or kit.ports} ports of {price.port_speed_gbps or kit.port_speed_gbps}G."
        )
    if tree.even_spines not in (None, spines := tree.switches_by_tier[1]):
        yield (
            f"{name}: {spines:,} spines have enough ports, but a leaf's uplinks do not divide evenly among "
            f"them. An even design would buy {tree.even_spines:,}."
        )
