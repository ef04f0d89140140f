import sys
from datetime import datetime
from typing import Annotated

import typer

from pipelines.console import say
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


@app.command()
def brief(since: SinceOption = None) -> None:
    """Write the brief as Markdown and HTML, and print the Markdown."""
    from pipelines.brief import write_brief

    written = write_brief(Home.open(), since.date() if since else None)
    sys.stdout.write(written.markdown)
    sys.stdout.flush()
    say(f"Wrote {written.markdown_path}\nWrote {written.html_path}")
