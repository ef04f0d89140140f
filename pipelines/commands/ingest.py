from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, say, say_stored
from pipelines.readers.tables.notation import DateOrder, DecimalMark
from warehouse.home.folder import Home

if TYPE_CHECKING:
    from pipelines.ingest.files import Intake

app = typer.Typer()
_ROWS_IN_A_TABLE = 200
_LINES_OF_A_SORT = 12


@app.command()
def ingest(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", readable=False, help="Known by their content.")
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what was found, and store nothing.")
    ] = False,
    override: Annotated[
        bool,
        typer.Option("--override", help="Beat even a filed figure. Each row gives its reason in `note`."),
    ] = False,
    vendor: Annotated[
        str | None, typer.Option(help="Whose figures these are, if the file does not say.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="The quarter being reported, such as FY2027Q3.")] = None,
    publisher: Annotated[
        str | None, typer.Option(help="The research firm that wrote a text, if it does not say.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Where a saved page or text came from.")] = None,
    date: Annotated[str | None, typer.Option(help="The day it was published, if it does not say.")] = None,
    decimal: Annotated[
        DecimalMark | None, typer.Option(help="The decimal mark, for a number such as 1,234.")
    ] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")] = None,
    unit: Annotated[
        str | None,
        typer.Option(help="The unit of a table's amounts, such as usd_million, if it does not say."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Read only this sheet of a workbook.")] = None,
    estimates: Annotated[
        str | None, typer.Option(metavar="SET", help="Keep a table's estimates as this set, such as mine.")
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Take in tables (CSV, TSV, xlsx, JSON), SEC files, saved pages, feeds or text."""
    from pipelines.ingest import files as intake_of

    options = intake_of.Options(
        vendor,
        period,
        override,
        decimal,
        dates,
        publisher,
        url,
        unit=unit,
        sheet=sheet,
        estimates=estimates,
        date=date,
    )
    home = Home.open()
    intake = intake_of.ingest(home, files, options, dry_run=dry_run)
    if style is not Format.TABLE:
        print_rows(intake.found(), style)
    elif dry_run:
        _print_preview(intake, home)
    _report(intake, dry_run)


def _print_preview(intake: "Intake", home: Home) -> None:
    from warehouse.catalog import load_catalog

    offered = len(intake.receipt.offered)
    tables = [(intake.receipt.preview(load_catalog(home), _ROWS_IN_A_TABLE), offered)] if offered else []
    tables += [(document.found[:_ROWS_IN_A_TABLE], len(document.found)) for document in intake.documents]
    for rows, total in tables:
        if rows:
            print_rows(rows, Format.TABLE)
        if total > len(rows):
            say(f"… and {total - len(rows):,} more rows, which --format csv or json prints.")


def _report(intake: "Intake", dry_run: bool) -> None:
    _say_some("Note", intake.remarks)
    for warning in intake.receipt.warnings:
        say(f"Warning: {warning}")
    _say_some("Would change" if dry_run else "Changed", [str(effect) for effect in intake.receipt.effects])
    for summary in intake.summaries():
        say(summary)
    if dry_run:
        say("This was a dry run: nothing was stored.")
    elif entry := intake.receipt.entry_id:
        say_stored(entry)


def _say_some(label: str, lines: list[str]) -> None:
    for line in lines[:_LINES_OF_A_SORT]:
        say(f"{label}: {line}")
    if len(lines) > _LINES_OF_A_SORT:
        say(f"{label}: … and {len(lines) - _LINES_OF_A_SORT:,} more.")
