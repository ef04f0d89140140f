from collections.abc import Iterator
from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, printable
from pipelines.load.rebuild import ensure_warehouse
from warehouse.figures.figure import Figure
from warehouse.figures.wording import amount, footing
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def explain(
    figure_id: Annotated[
        str, typer.Argument(help="A figure_id from any view, such as nvidia.revenue.FY2027Q1.")
    ],
    style: FormatOption = Format.TABLE,
) -> None:
    """Show how a figure was worked out, down to its sources."""
    from warehouse.database.stored_figures import load_figure

    figure = load_figure(ensure_warehouse(Home.open()), figure_id)
    if style is Format.TABLE:
        print(printable("\n".join(_tree(figure, "", "", set()))))
    else:
        print_rows(list(_rows(figure, None, set())), style)


def _tree(figure: Figure, branch: str, indent: str, shown: set[str]) -> Iterator[str]:
    value, low, high = (amount(end, figure.unit, 5) for end in figure.interval)
    yield f"{branch}{figure.label}: {value} ({low} to {high})"
    is_repeat = figure.figure_id in shown
    shown.add(figure.figure_id)
    inputs = () if is_repeat else figure.inputs
    for line in ["(as above)"] if is_repeat else _details(figure):
        yield f"{indent}{'│' if inputs else ' '}  {line}"
    for position, item in enumerate(inputs, start=1):
        last = position == len(inputs)
        yield from _tree(
            item, indent + ("└─ " if last else "├─ "), indent + ("   " if last else "│  "), shown
        )


def _details(figure: Figure) -> Iterator[str]:
    yield f"{footing(figure.status, figure.evidence, figure.is_edited)}  [{figure.figure_id}]"
    if figure.likely_low is not None:
        yield f"likely {amount(figure.likely_low)} to {amount(figure.likely_high)}, on the assumed ranges"
    yield f"= {figure.formula}" + (f": {figure.words}" if figure.words and not figure.inputs else "")
    if figure.note:
        yield figure.note
    if not figure.inputs and figure.source:
        yield f"{figure.source}, {figure.published_on or 'date unknown'}"
        yield figure.source_url or "(no link)"


def _rows(figure: Figure, input_of: str | None, shown: set[str]) -> Iterator[dict[str, object]]:
    columns = "label value low high unit status evidence formula words source published_on source_url note"
    columns += " is_edited likely_low likely_high"
    yield {
        "figure_id": figure.figure_id,
        "input_of": input_of,
        **{name: getattr(figure, name) for name in columns.split()},
    }
    if figure.figure_id not in shown:
        shown.add(figure.figure_id)
        for item in figure.inputs:
            yield from _rows(item, figure.figure_id, shown)
