from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.commands._options import QuarterOption, choose_quarter
from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import InputError
from warehouse.figures.wording import amount, listed, ranged
from warehouse.home.folder import Home
from warehouse.records.periods import quarter_index, quarter_label

if TYPE_CHECKING:
    from warehouse.money.quarters import Money, QuarterMoney

app = typer.Typer()
_DEFAULT_POINTS = 10.0
Destination = Literal["ethernet", "infiniband"]


@app.command()
def scenario(
    points: Annotated[
        float | None, typer.Option(help="Percentage points of scale-out spend to move. Default: 10.")
    ] = None,
    to: Annotated[Destination | None, typer.Option(help="The fabric that gains. Default: ethernet.")] = None,
    nvidia_share: Annotated[
        float | None,
        typer.Option(help="NVIDIA's percent of the Ethernet dollars won or lost. Default: its share now."),
    ] = None,
    sensitivity: Annotated[
        str | None,
        typer.Option(
            metavar="TOTAL",
            help="Instead, rank the assumptions by how far each moves a total: a fabric, all, or a keeper.",
        ),
    ] = None,
    quarter: QuarterOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Move spend between InfiniBand and Ethernet, and see who gains and loses."""
    from pipelines.load.gather import gather
    from warehouse.money.quarters import estimate_money
    from warehouse.settle.vendors.settle import settle_vendors

    if sensitivity is not None and (points, to, nvidia_share) != (None, None, None):
        raise InputError("--sensitivity moves no spend, so it takes no --points, --to or --nvidia-share.")
    inputs = gather(Home.open())
    money = estimate_money(inputs, settle_vendors(inputs))
    default = None if money.default_quarter is None else quarter_label(money.default_quarter)
    known = [item.label for item in money.quarters.values() if item.estimates]
    chosen = money.quarters[quarter_index(choose_quarter(quarter, known, default))]
    if sensitivity is not None:
        _rank(chosen, sensitivity.strip().lower(), style)
    else:
        moving = _DEFAULT_POINTS if points is None else points
        _move(money, chosen, moving, to or "ethernet", nvidia_share, style)
    if chosen.weak_bases:
        say(f"Provisional in {chosen.label}: {'; '.join(chosen.weak_bases)}.")


def _move(
    money: "Money", quarter: "QuarterMoney", points: float, to: str, share: float | None, style: Format
) -> None:
    from warehouse.money.scenario import HOW_TO_READ, ScaleOut, outcome_rows

    result = ScaleOut(quarter, money.margins).move(points, to, share)
    name = quarter.catalog.label
    say(f"{result.moved.label}: {ranged(*result.moved.interval)}, {abs(points):g} points of scale-out spend.")
    say(f"NVIDIA takes {amount(result.nvidia_share_pct, 'percent')} of the change in Ethernet.")
    readable = [
        {
            "vendor": name(item.vendor),
            "revenue change": ranged(*item.revenue.interval),
            "kept change": ranged(*item.kept.interval),
            "company margin": amount(item.margin.value if item.margin else None, "percent"),
            "gross profit change": ranged(*item.gross_profit.interval) if item.gross_profit else amount(None),
        }
        for item in result.outcomes
    ]
    print_rows(readable if style is Format.TABLE else outcome_rows(quarter.label, result), style)
    say(HOW_TO_READ)
    if missing := quarter.missing_vendors("ethernet"):
        say(f"Ethernet's {listed([name(vendor) for vendor in missing])} have no estimate, and take no part.")


def _rank(quarter: "QuarterMoney", total: str, style: Format) -> None:
    from warehouse.money.sensitivity import sensitivity, swing_rows, total_names

    swings = sensitivity(quarter, total)
    say(
        f"{total_names(quarter)[total]}, {quarter.label}: one assumption at a time, from its low to its high."
    )
    readable = [
        {
            "assumption": swing.title,
            "share": ranged(*swing.assumption.interval, "percent"),
            "at its low": amount(swing.at_low_usd),
            "at its mid": amount(swing.at_mid_usd),
            "at its high": amount(swing.at_high_usd),
            "swing": amount(swing.swing_usd),
        }
        for swing in swings
    ]
    print_rows(readable if style is Format.TABLE else swing_rows(quarter.label, total, swings), style)
    if not swings:
        say("No assumption moves this total.")
