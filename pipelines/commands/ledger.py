from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import InputError
from warehouse.home.folder import Home

if TYPE_CHECKING:
    from warehouse.catalog import Catalog
    from warehouse.stores.ledger import Loss

app = typer.Typer()
group = typer.Typer(help="What you have entered, and taking it back.", no_args_is_help=True)
app.add_typer(group, name="ledger")

_ENTRY_COLUMNS: tuple[str, ...] = ("id", "at", "who", "file", "action", "rows", "override", "state", "what")
_ROW_COLUMNS: tuple[str, ...] = ("id", "at", "who", "file", "kind", "override", "state", "what")
_LOST_ROWS_SHOWN = 20


@group.command("list")
def list_entries(
    entry: Annotated[int | None, typer.Argument(metavar="[ID]", help="List the rows of this entry.")] = None,
    rows: Annotated[bool, typer.Option("--rows", help="List every row, not every entry.")] = False,
    uploads: Annotated[
        bool, typer.Option("--uploads", help="List the SEC files that you uploaded among the entries.")
    ] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the ledger's entries, oldest first."""
    from pipelines.edits.undo import changes, entries_and_filings
    from warehouse.catalog import load_catalog

    home = Home.open()
    catalog = load_catalog(home)
    if rows or entry is not None:
        chosen = [change for change in changes(home) if entry in (None, change.header.id)]
        if not chosen and entry is not None:
            raise InputError(f"The ledger has no entry {entry}. `fabricscope ledger list` shows the IDs.")
        lines = [line for change in chosen for line in change.row_lines(catalog)]
        is_empty, columns = not chosen, _ROW_COLUMNS
    else:
        # A program that reads this list expects every ID to be a number, so uploads have to be asked for.
        lines = [item.line(catalog) for item in (entries_and_filings if uploads else changes)(home)]
        is_empty, columns = not lines, _ENTRY_COLUMNS
    if is_empty and style is Format.TABLE:
        say("The ledger is empty. `fabricscope ingest FILE` adds to it.")
    else:
        print_rows(lines, style, columns)


@group.command()
def undo(
    ids: Annotated[
        list[str],
        typer.Argument(
            metavar="ID...", help="An entry (12), one of its rows (12.3), or an uploaded SEC file (file-…)."
        ),
    ],
) -> None:
    """Retract an entry, a row or an uploaded SEC file. Nothing is deleted: the retraction is a new entry."""
    from pipelines.edits.undo import undo as retract
    from pipelines.edits.undo import undo_filings
    from pipelines.readers.tables.findings import counted

    files = [target for target in ids if target.startswith("file-")]
    if files and len(files) < len(ids):
        raise InputError("Nothing was undone. Give uploaded files in one command, and entries in another.")
    if files:
        header, documents = undo_filings(Home.open(), files)
        what = counted(len(documents), "uploaded file")
    else:
        header, rows = retract(Home.open(), ids)
        what = counted(len(rows), "row")
    say(f"Retracted {what} ({', '.join(header.retracts)}), as ledger entry {header.id}.")


@group.command("set-aside")
def set_aside(number: Annotated[int, typer.Argument(metavar="N", help="The damaged entry.")]) -> None:
    """Go on without a damaged entry that has no backup. Its file is kept, and what is lost is listed."""
    from warehouse.catalog import load_catalog
    from warehouse.stores.ledger import Ledger

    home = Home.open()
    catalog = load_catalog(home)
    loss = Ledger(home).set_aside(number)
    file = f"Its file is kept as {loss.kept}." if loss.kept else "Its file was missing."
    say("\n".join([f"Set entry {number} aside. {file}", *_what_is_lost(loss, catalog)]))


def _what_is_lost(loss: "Loss", catalog: "Catalog") -> Iterator[str]:
    from pipelines.readers.tables.findings import counted
    from warehouse.settle.describe import describe

    if (header := loss.header) is None:
        yield "What it held is lost, and cannot be told in full. If it was an undo, those rows count again."
    elif header.retracts:
        targets = " ".join(header.retracts)
        yield f"Lost: an undo, whose rows count again. To repeat it: fabricscope ledger undo {targets}"
    else:
        source = f" from {header.file}" if header.file else ""
        day = header.at.astimezone().date()
        yield f"Lost: {counted(header.rows, 'row')} that {header.who} entered on {day}{source}."
    if loss.records:
        yield "These can still be read, but may have been altered. Check them, and enter them again:"
        yield from (f"  {describe(catalog, record)}" for record in loss.records[:_LOST_ROWS_SHOWN])
        if (rest := len(loss.records) - _LOST_ROWS_SHOWN) > 0:
            yield f"  and {counted(rest, 'more row')}, in the file"
