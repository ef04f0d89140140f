from typing import Annotated

import typer

from pipelines.commands._options import vendor_slug
from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import InputError
from warehouse.home.folder import Home

group = typer.Typer(help="List the tracked vendors, or track another SEC filer.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(group, name="vendor")

VendorArgument = Annotated[str, typer.Argument(help="A slug, name, ticker or alias.")]


@group.command("list")
def list_vendors(style: FormatOption = Format.TABLE) -> None:
    """List the tracked vendors."""
    from calendar import month_name

    from pipelines.load.gather import gather
    from warehouse.settle.vendors.calendars import vendor_calendars

    inputs = gather(Home.open())
    months = {slug: month_name[item.year_end_month] for slug, item in vendor_calendars(inputs).items()}
    rows = [
        {
            "vendor": slug,
            "name": item.name,
            "ticker": item.ticker,
            "cik": item.cik,
            "year_ends": months.get(slug),
        }
        for slug, item in sorted(inputs.catalog.vendors.items())
    ]
    print_rows(rows, style)


@group.command()
def add(
    slug: Annotated[str, typer.Argument(help="The short name that views will use, such as tesla.")],
    cik: Annotated[int | None, typer.Option(help="The filer's number at the SEC.")] = None,
    ticker: Annotated[
        str | None, typer.Option(help="Without --cik, it is looked up in the SEC's ticker file.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The name that readers see.")] = None,
    former_cik: Annotated[list[int] | None, typer.Option(help="An older CIK that holds its history.")] = None,
) -> None:
    """Track another SEC filer. Its fiscal calendar is learnt from its filings."""
    from pipelines.edits.vendors import Registrant, add_vendor, find_ticker

    home = Home.open()
    if cik is not None:
        registrant = Registrant(cik, slug.replace("_", " ").title())
    elif ticker:
        registrant = find_ticker(home, ticker)
    else:
        raise InputError("Say which filer it is, with --cik N or --ticker SYMBOL.")
    if name is not None:
        registrant = registrant._replace(name=name)
    path = add_vendor(home, slug, registrant, ticker, former_cik or [])
    say(f"Tracking {registrant.name} (CIK {registrant.cik}) as {slug}, in {path}.")
    say(f"Next: fabricscope refresh --source sec --vendor {slug}")


@group.command()
def members(vendor: VendorArgument, style: FormatOption = Format.TABLE) -> None:
    """List the lines of revenue in a vendor's stored filings, with the latest figure of each."""
    from pipelines.edits.vendors import revenue_members

    home = Home.open()
    slug = vendor_slug(home, vendor)
    rows, faults = revenue_members(home, slug)
    for fault in faults:
        say(f"Not read: {fault}")
    if not rows:
        say(f"No stored filing has any. Try: fabricscope refresh --source sec --vendor {slug}")
    print_rows(rows, style)


@group.command("map")
def map_line(
    vendor: VendorArgument,
    member: Annotated[str, typer.Argument(help="A member that `vendor members` lists.")],
    metric: Annotated[str, typer.Argument(help="The metric that it stands for, such as networking_revenue.")],
) -> None:
    """Read one member of a vendor's revenue as a metric."""
    from pipelines.edits.vendors import map_member

    home = Home.open()
    full_name, path = map_member(home, vendor_slug(home, vendor), member, metric)
    say(f"{full_name} is now read as {metric}. To undo that, delete {path}.")
