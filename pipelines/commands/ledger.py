from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()
group = typer.Typer(help="What you have entered, and taking it back.", no_args_is_help=True)
app.add_typer(group, name="ledger")

_ENTRY_COLUMNS = ("id", "at", "who", "file", "action", "rows", "override", "state", "what")
_ROW_COLUMNS = ("id", "at", "who", "file", "kind", "override", "state", "what")


@group.command("list")
def list_entries(
    entry: Annotated[int | None, typer.Argument(metavar="[ID]", help="List the rows of this entry.")] = None,
    rows: Annotated[bool, typer.Option("--rows", help="List every row, not every entry.")] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the ledger's entries, oldest first."""
    from pipelines.edits.undo import changes
    from warehouse.catalog import load_catalog

    home = Home.open()
    catalog = load_catalog(home)
    listed = [change for change in changes(home) if entry in (None, change.header.id)]
    if not listed and entry is not None:
        raise InputError(f"The ledger has no entry {entry}. `fabricscope ledger list` shows the IDs.")
    if not listed and style is Format.TABLE:
        say("The ledger is empty. `fabricscope ingest FILE` adds to it.")
    elif rows or entry is not None:
        lines = [line for change in listed for line in change.row_lines(catalog)]
        print_rows(lines, style, _ROW_COLUMNS)
    else:
        print_rows([change.line(catalog) for change in listed], style, _ENTRY_COLUMNS)


@group.command()
def undo(
    ids: Annotated[
        list[str], typer.Argument(metavar="ID...", help="An entry (12) or one of its rows (12.3).")
    ],
) -> None:
    """Retract a whole entry or one row. Nothing is deleted: the retraction is a new entry."""
    from pipelines.edits.undo import undo as retract
    from pipelines.readers.tables.findings import counted

    header, rows = retract(Home.open(), ids)
    say(f"Retracted {counted(len(rows), 'row')} ({', '.join(header.retracts)}), as ledger entry {header.id}.")
