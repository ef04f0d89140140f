import sys
from typing import Annotated

import typer

from pipelines.commands._options import vendor_slug
from pipelines.console import Format, print_rows, printable, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()
_MOST_NAMED = 8


@app.command()
def results(
    vendor: Annotated[str, typer.Argument(help="Its name, slug or ticker.")],
    period: Annotated[
        str | None,
        typer.Option(help="A quarter: fiscal, as FY2026Q4, or calendar, as CY2026Q3. Default: its latest."),
    ] = None,
    style: Annotated[
        Format | None,
        typer.Option("--format", help="Print the report's rows of `results`, and write no note."),
    ] = None,
) -> None:
    """One results day: write the note as Markdown, HTML and Word, and print the Markdown."""
    from pipelines.brief.render import to_markdown
    from pipelines.brief.results import LINES, WAITING, compose_note, note_stem
    from pipelines.brief.saving import save_document
    from pipelines.load.gather import gather
    from warehouse.database.query import query

    home = Home.open()
    slug = vendor_slug(home, vendor)
    report = _report(home, slug, period)
    if style:
        print_rows(query(home.warehouse, LINES, (slug, report)), style)
        return
    note = compose_note(home, gather(home), slug, report)
    sys.stdout.write(printable(to_markdown(note)))
    sys.stdout.flush()
    for path in save_document(note, home.briefs / note_stem(slug, report)):
        say(f"Wrote {path}")
    if query(home.warehouse, WAITING, (slug,)):
        say("The note leaves out figures that wait for review: see `fabricscope review list`.")


def _report(home: Home, vendor: str, asked: str | None) -> str:
    from pipelines.readers.tables.periods import parse_period
    from warehouse.database.query import query

    sql = "SELECT DISTINCT report, quarter FROM results WHERE vendor = ? ORDER BY report DESC"
    held = query(ensure_warehouse(home), sql, (vendor,))
    if not held:
        raise InputError(f"No results of {vendor} are held. Add some with `fabricscope ingest` or `refresh`.")
    if asked is None:
        return str(held[0]["report"])
    try:
        period = parse_period(asked)
    except ValueError as error:
        raise InputError(f'--period "{asked}": {error}.') from error
    readings = {"FY": ("report", period.span.fiscal_label), "CY": ("quarter", period.span.label())}
    if not period.year_kind and held[0]["report"] != f"FY{held[0]['quarter']}":
        raise InputError(
            f'--period "{asked}" could be fiscal or calendar, and at {vendor} they differ. '
            f"Write {period.span.fiscal_label} or {period.span.label('CY')}."
        )
    column, label = readings[period.year_kind or "FY"]
    if not (found := [row["report"] for row in held if row[column] == label]):
        latest = ", ".join(row["report"] for row in held[:_MOST_NAMED])
        raise InputError(f"No results of {vendor} are held for {label}. The latest quarters are: {latest}.")
    return str(found[0])
