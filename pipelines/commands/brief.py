import sys
from dataclasses import asdict, fields
from datetime import date, datetime
from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, say
from warehouse.errors import DiskError, InputError
from warehouse.home.folder import Home

app = typer.Typer()

SinceOption = Annotated[
    datetime | None,
    typer.Option(
        formats=["%Y-%m-%d"],
        metavar="DATE",
        help="Count changes from the start of this day.",
        show_default="the last brief",
    ),
]


CheckOption = Annotated[
    datetime | None,
    typer.Option(
        formats=["%Y-%m-%d"],
        metavar="DATE",
        help="Write nothing; list the figures that this day's brief quoted and that have moved since.",
    ),
]


@app.command()
def brief(since: SinceOption = None, check: CheckOption = None, style: FormatOption = Format.TABLE) -> None:
    """Write the brief as Markdown, HTML and .docx, and print the Markdown."""
    if check and since:
        raise InputError("Give --check or --since, not both: --check writes no brief.")
    if check:
        _check(Home.open(), check.date(), style)
        return
    if style is not Format.TABLE:
        raise InputError(
            "--format goes with --check. The brief is always written in all three of its formats."
        )
    from pipelines.brief import draft_brief, save_brief
    from pipelines.brief.render import to_markdown

    home = Home.open()
    draft = draft_brief(home, since.date() if since else None)
    try:
        saved = save_brief(home, draft)
    except DiskError as error:
        untold = "This brief does not count as told, so the next will have its news."
        raise DiskError(f"{error} {untold}") from error
    finally:
        sys.stdout.write(to_markdown(draft.document))
        sys.stdout.flush()
    say(f"Wrote {saved.markdown_path}\nWrote {saved.html_path}\nWrote {saved.docx_path}")


def _check(home: Home, day: date, style: Format) -> None:
    from pipelines.brief.check import Moved, moved_since
    from pipelines.load.rebuild import ensure_warehouse

    ensure_warehouse(home)
    moved = moved_since(home, day)
    count = f"{len(moved)} figures" if moved[1:] else "1 figure" if moved else "No figure"
    say(f"{count} quoted in the brief of {day} {'have' if moved[1:] else 'has'} moved.")
    if style is not Format.TABLE:
        print_rows([asdict(row) for row in moved], style, [field.name for field in fields(Moved)])
    elif moved:
        rows = [
            {
                "figure": row.label,
                "quoted": row.quoted,
                "now": row.now or "no longer on record",
                "change": None if row.change_pct is None else f"{row.change_pct:+z.1f}%",
                "written": row.written_at,
                "figure_id": row.figure_id,
            }
            for row in moved
        ]
        print_rows(rows, style)
