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
    from warehouse.outlook.mix import Mix

app = typer.Typer()
_DEFAULT_POINTS = 10.0
Destination = Literal["ethernet", "infiniband"]


@app.command()
def scenario(
    points: Annotated[
        float | None,
        typer.Option(help="Percentage points of scale-out spend to move. Default: 10, with no other shift."),
    ] = None,
    to: Annotated[Destination | None, typer.Option(help="The fabric that gains. Default: ethernet.")] = None,
    nvidia_share: Annotated[
        float | None,
        typer.Option(help="NVIDIA's percent of the Ethernet dollars won or lost. Default: its share now."),
    ] = None,
    scale_up: Annotated[
        float | None, typer.Option(help="Percentage points of scale-up spend to move to Ethernet.")
    ] = None,
    cpo: Annotated[
        float | None, typer.Option(help="The percent of ports that co-packaged optics take.")
    ] = None,
    cpo_paid: Annotated[
        float | None,
        typer.Option(
            help="The percent of the displaced optics that switch sellers get. Default: the driver."
        ),
    ] = None,
    sensitivity: Annotated[
        str | None,
        typer.Option(
            metavar="TOTAL",
            help="Instead, rank the assumptions by how far each moves a total: a fabric, all, or a keeper.",
        ),
    ] = None,
    total: Annotated[
        bool, typer.Option("--total", help="End CSV or JSON with the total row, whose vendor is `total`.")
    ] = False,
    quarter: QuarterOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Shift a past quarter's mix of fabrics or optics, and see who gains and loses."""
    from pipelines.load.gather import gather
    from warehouse.money.quarters import estimate_money
    from warehouse.outlook.drivers import drivers_in_force
    from warehouse.outlook.mix import Mix
    from warehouse.outlook.what_if import usual_cpo_paid
    from warehouse.settle.vendors.settle import settle_vendors

    is_scale_out, is_other = (points, to, nvidia_share) != (None, None, None), (scale_up, cpo) != (None, None)
    if sensitivity is not None and (is_scale_out or is_other):
        raise InputError("--sensitivity moves no spend, so it takes no --points, --to or any other shift.")
    if sensitivity is not None and total:
        raise InputError("--total goes with a shift: the swings of --sensitivity do not add up.")
    if cpo_paid is not None and cpo is None:
        raise InputError("--cpo-paid goes with --cpo.")
    inputs = gather(Home.open())
    money = estimate_money(inputs, settle_vendors(inputs))
    default = None if money.default_quarter is None else quarter_label(money.default_quarter)
    known = [item.label for item in money.quarters.values() if item.estimates]
    chosen = money.quarters[quarter_index(choose_quarter(quarter, known, default))]
    if sensitivity is not None:
        _rank(chosen, sensitivity.strip().lower(), style)
    else:
        if points is None:
            points = _DEFAULT_POINTS if is_scale_out or not is_other else 0.0
        paid = usual_cpo_paid(drivers_in_force(inputs), chosen.quarter) if cpo_paid is None else cpo_paid
        if cpo and paid is None:
            raise InputError("No driver says what the switch sellers are paid. Give it with --cpo-paid.")
        toward = -points if to == "infiniband" else points
        mix = Mix(toward, nvidia_share, scale_up or 0.0, cpo or 0.0, paid or 0.0)
        _move(money, chosen, mix, style, with_total=total)
    if chosen.weak_bases:
        say(f"Provisional in {chosen.label}: {'; '.join(chosen.weak_bases)}.")


def _move(money: "Money", quarter: "QuarterMoney", mix: "Mix", style: Format, *, with_total: bool) -> None:
    from warehouse.outlook.what_if import HOW_TO_READ, outcome_rows, spend_in, total_row, what_if

    result, spend, name = what_if(quarter, money.margins, mix), spend_in(quarter), quarter.catalog.label
    for moved in result.moved:
        say(f"{moved.label}: {ranged(*moved.interval)}, {moved.formula}.")
    if mix.to_ethernet:
        share = spend.incumbent_share if mix.incumbent_share is None else mix.incumbent_share
        say(f"{spend.incumbent} takes {amount(share, 'percent')} of the change in Ethernet.")
    if mix.cpo_ports:
        say(f"The switch sellers are paid {mix.cpo_paid:g}% of the displaced optics; buyers save the rest.")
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
    sums = zip(
        ("revenue change", "kept change", "gross profit change"), map(amount, result.totals), strict=True
    )
    readable.append({"vendor": "Total", **dict(sums)})
    plain = outcome_rows(quarter.label, result) + ([total_row(quarter.label, result)] if with_total else [])
    print_rows(readable if style is Format.TABLE else plain, style)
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
