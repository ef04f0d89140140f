from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, printable, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def status(
    in_full: Annotated[
        bool, typer.Option("--all", help="Cut no list short. CSV and JSON never are.")
    ] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """Show each source's health, failed checks, stale assumptions and proposals waiting."""
    from pipelines.commands._status_report import COLUMNS, status_lines, status_rows
    from spiders.job import how_to_set_contact
    from warehouse.home.settings import load_settings

    home = Home.open()
    rows = status_rows(ensure_warehouse(home))
    if style is Format.TABLE:
        print(printable("\n".join([f"Home: {home.root}", "", *status_lines(rows, in_full=in_full)])))
    else:
        print_rows(rows, style, COLUMNS)
    if not load_settings(home).contact:
        say(f"\n{how_to_set_contact(home)}")
