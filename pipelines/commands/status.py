from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, printable, say
from pipelines.load.rebuild import update_warehouse
from warehouse.errors import EXIT_INCOMPLETE, FabricscopeError
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def status(
    in_full: Annotated[
        bool, typer.Option("--all", help="Cut no list short. CSV and JSON never are.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 3 if a run, a source, the inbox or the disk needs a person.")
    ] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """Show how the last refresh ended, each source's health, failed checks, and what waits for you."""
    try:
        needs_a_person = _report(Home.open(), in_full, style)
    except FabricscopeError as error:
        if check:
            error.exit_status = EXIT_INCOMPLETE
        raise
    if check and needs_a_person:
        raise typer.Exit(EXIT_INCOMPLETE)


def _report(home: Home, in_full: bool, style: Format) -> bool:
    from pipelines.commands import _status_report as report
    from pipelines.flows.attention import Fault, faults, last_refresh
    from spiders.job import how_to_set_contact
    from warehouse.database.query import query
    from warehouse.home.settings import load_settings

    found = faults(home)
    try:
        if why_old := update_warehouse(home):
            found.append(Fault("The warehouse", "old", why_old))
    except FabricscopeError:
        for fault in found:
            say(fault.words)
        raise
    rows = report.status_rows(home.warehouse, last_refresh(home), found)
    if style is Format.TABLE:
        print(printable("\n".join([f"Home: {home.root}", "", *report.status_lines(rows, in_full=in_full)])))
    else:
        print_rows(rows, style, report.COLUMNS)
    if not load_settings(home).contact:
        say(f"\n{how_to_set_contact(home)}")
    return bool(found or query(home.warehouse, "FROM source_health WHERE needs_attention"))
