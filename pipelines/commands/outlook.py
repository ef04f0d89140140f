from typing import Annotated, Literal

import typer

from pipelines.commands._money import say_if_out_of_date
from pipelines.commands._options import vendor_slug
from pipelines.console import Format, FormatOption
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def outlook(
    scenario: Annotated[Literal["low", "base", "high"], typer.Option(help="Which scenario.")] = "base",
    vendor: Annotated[str | None, typer.Option(help="This vendor's lines, in place of the fabrics.")] = None,
    by: Annotated[Literal["quarter", "year"], typer.Option(help="Calendar quarters or years.")] = "quarter",
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Instead, past quarters as they would have been projected.")
    ] = False,
    beside: Annotated[
        Literal["estimates", "forecasts", "capex"] | None,
        typer.Option(help="Instead, the base scenario beside your estimates, research firms', or capex."),
    ] = None,
    rank: Annotated[
        int | None,
        typer.Option(
            metavar="YEAR", help="Instead, rank the drivers by how far each moves the vendor's year."
        ),
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Print who gets paid next: projections to 2029, from guidance and the drivers."""
    from pipelines.commands._outlook_report import Report, print_ranking
    from warehouse.database.query import connect

    instead = backtest + (beside is not None) + (rank is not None)
    if instead > 1:
        raise InputError("Choose one of --backtest, --beside and --rank.")
    if instead and (scenario, by) != ("base", "quarter"):
        raise InputError("--backtest, --beside and --rank take no --scenario or --by.")
    if vendor is not None and beside in ("forecasts", "capex"):
        raise InputError(f"--beside {beside} is about the whole market, so it takes no --vendor.")
    home = Home.open()
    slug = None if vendor is None else _seller(home, vendor)
    if rank is not None and slug is None:
        raise InputError("Say whose year to rank the drivers for, with --vendor.")
    with connect(ensure_warehouse(home)) as connection:
        report = Report(connection, style, slug)
        say_if_out_of_date(connection)
        if backtest:
            report.backtest()
            return
        if slug and rank is not None:
            print_ranking(home, slug, rank, style)
        elif beside:
            {"estimates": report.estimates, "forecasts": report.forecasts, "capex": report.capex}[beside]()
        elif slug:
            report.lines(scenario, by)
        else:
            report.spend(scenario, by)
        report.warn()


def _seller(home: Home, vendor: str) -> str:
    """A vendor, or a pool by its slug."""
    from warehouse.catalog import load_catalog

    return vendor if vendor in load_catalog(home).groups else vendor_slug(home, vendor)
