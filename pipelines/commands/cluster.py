from typing import Annotated, Literal

import typer

from pipelines.console import Format, FormatOption
from pipelines.load.rebuild import ensure_warehouse
from warehouse.home.folder import Home

app = typer.Typer()
ReportPart = Literal["networks", "parts", "paid", "break-even", "fit", "deployments"]


@app.command()
def cluster(
    gpus: Annotated[int, typer.Option(help="How many GPUs, each with one network card.")],
    speed: Annotated[
        int | None, typer.Option(help="The card's speed in Gb/s: 800 (the default) or 400.")
    ] = None,
    radix: Annotated[
        int | None, typer.Option(help="Ports of that speed on a switch. Default: each fabric's own switch.")
    ] = None,
    planes: Annotated[int, typer.Option(help="Split each card into 1, 2, 4 or 8 planes.")] = 1,
    oversubscription: Annotated[float, typer.Option(help="Downlinks per uplink on a leaf: 3 is 3:1.")] = 1,
    fabric: Annotated[
        list[str] | None,
        typer.Option(
            help="infiniband, nvidia_ethernet, merchant_ethernet, or ethernet for both. Repeatable."
        ),
    ] = None,
    part: Annotated[
        list[str] | None, typer.Option(help="A priced part to use wherever it fits. Repeatable.")
    ] = None,
    gpu_hour_cost: Annotated[
        float | None, typer.Option(help="Dollars for a GPU-hour in use, network included. Default: 2.50.")
    ] = None,
    utilisation: Annotated[
        float | None,
        typer.Option("--utilisation", "--utilization", help="Percent of hours in use. Default: 100."),
    ] = None,
    years: Annotated[float | None, typer.Option(help="The cluster's life. Default: 4.")] = None,
    penalty: Annotated[
        float | None, typer.Option(help="Percent of throughput that Ethernet loses. Default: 4.")
    ] = None,
    staffing: Annotated[
        float | None, typer.Option(help="Dollars a year that Ethernet adds in staff; negative if it saves.")
    ] = None,
    infiniband_per_gpu: Annotated[
        float | None, typer.Option(help="For break-even: your own InfiniBand network price per GPU.")
    ] = None,
    ethernet_per_gpu: Annotated[
        float | None, typer.Option(help="For break-even: your own Ethernet network price per GPU.")
    ] = None,
    saving: Annotated[
        float | None, typer.Option(help="For break-even: dollars that Ethernet saves once, in all.")
    ] = None,
    saving_high: Annotated[float | None, typer.Option(help="The high end, if the saving is a range.")] = None,
    workload: Annotated[
        str | None,
        typer.Option(
            help="inference, fine_tuning, mixed_training (the default), frontier_pretraining, "
            "multi_tenant_cloud or hpc."
        ),
    ] = None,
    team: Annotated[
        str | None,
        typer.Option(help="What the team has run: infiniband, ethernet, both (the default) or neither."),
    ] = None,
    show: Annotated[
        ReportPart | None, typer.Option(help="Print one section. As CSV or JSON the default is networks.")
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Cost one cluster's network on each fabric: parts, who is paid, break-even and fit."""
    from pipelines.commands._cluster_report import print_cluster
    from warehouse.catalog import load_catalog
    from warehouse.cluster.compare import Cluster, compare
    from warehouse.cluster.designs import ClusterCatalog
    from warehouse.cluster.fit import FitRules, fit
    from warehouse.cluster.stored import stored_deployments, stored_prices

    home = Home.open()
    catalog = load_catalog(home)
    designs = ClusterCatalog.of(catalog)
    defaults = designs.defaults
    speed = defaults.speed_gbps if speed is None else speed
    asked = Cluster(gpus, speed, radix, planes, oversubscription, fabric or (), part or ())
    economics = defaults.economics(
        gpu_hour_usd=gpu_hour_cost,
        utilisation_pct=utilisation,
        years=years,
        penalty_pct=penalty,
        staffing_usd=staffing,
        infiniband_per_gpu_usd=infiniband_per_gpu,
        ethernet_per_gpu_usd=ethernet_per_gpu,
        saving_usd=saving,
        saving_high_usd=saving_high,
    )
    warehouse = ensure_warehouse(home)
    comparison = compare(asked, economics, designs, stored_prices(warehouse))
    advice = fit(FitRules.of(catalog), gpus, workload, team, stored_deployments(warehouse))
    print_cluster(comparison, advice, catalog.label, show, style)
