"""One cluster's network on each fabric: its cost, who is paid, the break-even, and the usual choice."""

from dataclasses import replace

import streamlit as st

from dashboard import data, ui
from dashboard.money import cluster_charts
from warehouse.catalog import load_catalog
from warehouse.cluster import break_even, notes, report, rows, topology
from warehouse.cluster.break_even import Economics
from warehouse.cluster.compare import Cluster, Comparison, compare
from warehouse.cluster.designs import ClusterCatalog
from warehouse.cluster.fit import FitRules, fit
from warehouse.cluster.ranges import dollars, scaled
from warehouse.cluster.stored import stored_deployments, stored_prices
from warehouse.errors import InputError
from warehouse.records.entered import Deployment, Price

TABS = {"cost": "Cost and power", "paid": "Who is paid", "break_even": "Break-even", "fit": "Fit"}
SHAPE_KEYS = ("speed", "radix", "planes", "oversubscription")
PRICE_SOURCES = {"parts": "From the parts", "per_gpu": "My prices per GPU", "saving": "My one-off saving"}


@data.per_build
def _known() -> tuple[ClusterCatalog, FitRules, list[Price], list[Deployment]]:
    catalog, path = load_catalog(data.home()), data.home().warehouse
    return ClusterCatalog.of(catalog), FitRules.of(catalog), stored_prices(path), stored_deployments(path)


def _ask_cluster() -> Cluster:
    size, design = st.columns([1, 2], vertical_alignment="bottom")
    with size:
        gpus = ui.pick_number("GPUs", "gpus", 512, 1, topology.MOST_GPUS, step=256)
    with design:
        names = [price.part for price in prices]
        parts = ui.pick_many("Use other parts", names, "part", names=str, placeholder="The defaults")
    # Folded away, so that on a phone the answer is on the first screen.
    is_changed = any(key in st.query_params for key in SHAPE_KEYS)
    with st.expander(
        "Speed, radix, planes and oversubscription", st.session_state.setdefault("_shape_open", is_changed)
    ):
        return replace(_ask_shape(gpus), parts=parts)


def _ask_shape(gpus: int) -> Cluster:
    columns = st.columns(len(SHAPE_KEYS))
    with columns[0]:
        default = designs.defaults.speed_gbps
        speed = ui.pick("Card speed", designs.speeds, "speed", default=default, names="{}G".format)
    with columns[1]:
        meaning = "Ports of the card's speed on one switch. With 0, each fabric has its own switch's."
        most = topology.RADIX_LIMITS[1]
        radix = ui.pick_number("Radix (0: as sold)", "radix", 0, 0, most, step=16, help=meaning)
    with columns[2]:
        meaning = "Each card is split into this many slower links, each into a network of its own."
        planes = ui.pick("Planes", topology.PLANES, "planes", names=str, help=meaning)
    with columns[3]:
        meaning = "Downlinks per uplink on a leaf switch. 1 is non-blocking."
        high = float(topology.MOST_OVERSUBSCRIPTION)
        ratio = ui.pick_number("Oversubscription", "oversubscription", 1.0, 1.0, high, step=1.0, help=meaning)
    return Cluster(gpus, speed, radix or None, planes, ratio)


def _dollar_box(label: str, key: str, default: float, low: float, high: float, step: float) -> float:
    return ui.pick_number(label, key, float(default), float(low), float(high), step=step, format="%.0f")


def _ask_economics(usual: Economics) -> Economics:
    first, second = st.columns(3), st.columns(3)
    with first[0]:
        meaning = "What an hour in use costs on InfiniBand, network included, as a rental rate does."
        low, high = map(float, break_even.GPU_HOUR_LIMITS)
        hour = ui.pick_number(
            "Dollars per GPU-hour", "gpu_hour_cost", usual.gpu_hour_usd, low, high, step=0.25, help=meaning
        )
    with first[1]:
        use = ui.pick_number("Utilisation, %", "utilisation", usual.utilisation_pct, 1.0, 100.0, step=5.0)
    with first[2]:
        low, high = map(float, break_even.YEAR_LIMITS)
        years = ui.pick_number("Years", "years", usual.years, low, high, step=1.0)
    with second[0]:
        label, high = "Ethernet's throughput penalty, %", float(break_even.MOST_PENALTY_PCT)
        penalty = ui.pick_number(label, "penalty", usual.penalty_pct, 0.0, high, step=0.5)
    with second[1]:
        label, high = "Ethernet's extra staff, dollars a year", break_even.MOST_DOLLARS
        staffing = _dollar_box(label, "staffing", usual.staffing_usd, -high, high, 50_000.0)
    with second[2]:
        source = ui.pick("Network prices", PRICE_SOURCES, "prices", names=PRICE_SOURCES.__getitem__)
    return _ask_prices(Economics(hour, use, years, penalty, staffing), source)


def _ask_prices(economics: Economics, source: str) -> Economics:
    if source == "parts":
        return economics
    left, right, _ = st.columns(3)
    if source == "per_gpu":
        most = break_even.MOST_PRICE_PER_GPU
        with left:
            first = _dollar_box("InfiniBand, dollars per GPU", "infiniband_per_gpu", 8000, 1, most, 100.0)
        with right:
            second = _dollar_box("Ethernet, dollars per GPU", "ethernet_per_gpu", 7000, 1, most, 100.0)
        return replace(economics, infiniband_per_gpu_usd=first, ethernet_per_gpu_usd=second)
    with left:
        low = _dollar_box("Saving from, dollars", "saving", 250_000, 0, break_even.MOST_DOLLARS, 50_000.0)
    with right:
        high = _dollar_box("Saving to, dollars", "saving_high", 400_000, 0, break_even.MOST_DOLLARS, 50_000.0)
    return replace(economics, saving_usd=low, saving_high_usd=high)


def _table(lines: list[report.TextRow]) -> None:
    ui.table(lines, right=list(lines[0])[1:])


def _bullets(sentences: list[str]) -> None:
    st.markdown("\n".join(f"- {ui.plain(sentence)}" for sentence in sentences))


def _headline(comparison: Comparison) -> None:
    cards = []
    for network in comparison.networks:
        each = scaled(network.cost, 1 / comparison.cluster.gpus)
        total = dollars(network.cost, "Unpriced" if network.bill else "Does not fit")
        note = each and f"{dollars(each)} per GPU"
        cards.append(ui.card(network.design.name, text=total, note=note, fabric=network.design.fabric))
    ui.cards(*cards)
    ui.note(notes.price_caveat(comparison))
    for gap in notes.gaps(comparison):
        st.warning(ui.plain(gap), icon=":material/help:")
    ui.note(
        ui.page_link("Add a price", "add_data", kind="price"),
        "of your own. Naming a listed part replaces its price, and keeps what you leave blank.",
    )


def _cost(comparison: Comparison) -> None:
    _table(report.network_table(comparison))
    _bullets(notes.assumptions(comparison))
    ui.download_csv(rows.network_rows(comparison), "cluster.csv")
    for network, bill in comparison.built:
        st.subheader(ui.plain(f"Parts for {network.design.name}"), anchor=False)
        lines = [
            {
                **cells,
                "Price from": (price := line.pick.price)
                and ui.joined(
                    ui.link(price.source, price.source_url),
                    ui.evidence_mark(price.evidence),
                    ui.small(price.priced_on or "undated"),
                ),
            }
            for cells, line in zip(report.part_table(bill, ui.name), bill.lines, strict=True)
        ]
        ui.table(lines, right=["Count", "Each", "Cost", "Power"])
    ui.download_csv(rows.part_rows(comparison), "cluster-parts.csv", "Download the parts as CSV")


def _paid(comparison: Comparison) -> None:
    ui.charts.show(cluster_charts.sellers(comparison), "What each seller is paid under each fabric")
    st.subheader("By seller", anchor=False)
    _table(report.paid_by_seller(comparison, ui.name))
    st.subheader("By layer", anchor=False)
    _table(report.paid_by_layer(comparison, ui.name))
    ui.note("This is buyer spend: a seller passes part of it on, to the makers of its chips and optics.")
    ui.download_csv(rows.paid_rows(comparison), "cluster-paid.csv")


def _break_even(usual: Comparison) -> None:
    comparison = compare(usual.cluster, _ask_economics(usual.economics), designs, prices)
    _bullets([report.loss_sentence(comparison), *map(report.break_even_sentence, comparison.challengers)])
    if any(network.break_even for network in comparison.networks):
        ui.charts.show(
            cluster_charts.break_even(comparison), "Cost per effective GPU-hour against Ethernet's penalty"
        )
    _table(report.break_even_table(comparison))
    ui.note(
        "The saving is made once, and is set against the GPU-hours lost over the whole life, at cost and "
        "undiscounted. A month has 730 hours.",
        *fit_rules.spread,
    )
    ui.download_csv(rows.break_even_rows(comparison), "cluster-break-even.csv")


def _fit(gpus: int) -> None:
    left, right = st.columns(2)
    workloads, teams = fit_rules.workloads, fit_rules.teams
    with left:
        workload = ui.pick(
            "Workload",
            workloads,
            "workload",
            default=fit_rules.default_workload,
            names=lambda s: workloads[s].name,
        )
    with right:
        team = ui.pick(
            "The team", teams, "team", default=fit_rules.default_team, names=lambda s: teams[s].name
        )
    advice = fit(fit_rules, gpus, workload, team, deployments)
    st.subheader(ui.plain(report.fit_sentence(advice)), anchor=False)
    _bullets(report.fit_reasons(advice))
    st.subheader("Published advice disagrees", anchor=False)
    _bullets(list(advice.spread))
    st.subheader(report.deployments_heading(advice), anchor=False)
    lines = [
        {
            "Cluster": ui.joined(row.cluster, ui.small(f"{row.operator}, {cells['Date']}")),
            "Accelerators": cells["Accelerators"],
            "Fabric": ui.fabric_mark(row.fabric),
            "Source": ui.joined(ui.link(row.source, row.source_url), ui.evidence_mark(row.evidence)),
        }
        for cells, row in zip(report.deployment_table(advice, ui.name), advice.deployments, strict=True)
    ]
    ui.table(lines, right=["Accelerators"], empty="Enter a deployment on the Add data page.")


def _draw() -> None:
    cluster = _ask_cluster()
    comparison = compare(cluster, designs.defaults.economics(), designs, prices)
    _headline(comparison)
    tab = ui.pick_tab(TABS)
    if tab == "fit":
        _fit(cluster.gpus)
    else:
        {"cost": _cost, "paid": _paid, "break_even": _break_even}[tab](comparison)


ui.header("Cluster cost", "What one cluster's network costs on each fabric, and who is paid for it.")
designs, fit_rules, prices, deployments = _known()
try:
    _draw()
except InputError as error:
    st.error(ui.plain(error), icon=":material/error:")
