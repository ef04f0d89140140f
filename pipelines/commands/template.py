from pathlib import Path
from typing import Annotated

import typer

from pipelines.console import say
from warehouse.errors import InputError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def template(
    kind: Annotated[
        str,
        typer.Argument(
            help="vendor_figure, market_figure, milestone, deployment, signal, price, allocation, "
            "supply_link, pool or exchange_rate."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Default: KIND.xlsx, in this folder."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a workbook to fill in, with drop-downs and an example."""
    from pipelines.ingest import templates
    from warehouse.catalog import load_catalog

    model = templates.resolve_kind(kind)
    path = output or Path(f"{model.kind}.xlsx")
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"A template is a workbook, so its name ends in .xlsx, unlike {path}.")
    if path.exists() and not force:
        raise InputError(f"{path} exists and may hold your rows. Choose another --output, or use --force.")
    write_atomically(path, templates.template(model, load_catalog(Home.open())))
    say(f"Wrote {path}. Type over its example, then run: fabricscope ingest {path}")
