from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from pipelines.console import say
from pipelines.load.rebuild import build_file, rebuild
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def build(
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Use only what was published by this day."),
    ] = None,
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="Write another file instead.")] = None,
    starter: Annotated[bool, typer.Option(help="Include the data that ships with the product.")] = True,
) -> None:
    """Rebuild the warehouse from what is stored, with no network."""
    home = Home.open()
    if output is None or output.resolve() == home.warehouse.resolve():
        if as_of or not starter:
            raise InputError("--as-of and --no-starter need --output FILE, other than the live warehouse.")
        rebuild(home)
    else:
        _require_replaceable(output)
        build_file(Home(home.root, as_of.date() if as_of else None), output, starter=starter)
    say(f"Built {output or home.warehouse}")
    if as_of and starter:
        say("The starter assumptions apply to that day's evidence, even those that were set later.")


def _require_replaceable(output: Path) -> None:
    if not output.absolute().parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist.")
    if output.exists() and output.stat().st_size:
        with output.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise InputError(f"{output} exists and is not a DuckDB file, so it was not replaced.")
