from typing import Annotated, Any

import typer

from pipelines.console import Format, FormatOption, print_rows, printable
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def watch(
    evidence: Annotated[
        bool, typer.Option("--evidence", help="One row for each condition, with its source.")
    ] = False,
    due: Annotated[bool, typer.Option("--due", help="Who reports next, and what is overdue.")] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """The watch list: what would change the view, and how near it is."""
    from warehouse.database.query import connect, fetch

    if evidence and due:
        raise InputError("Give --evidence or --due, not both.")
    view = "reports_due" if due else "watch_evidence" if evidence else "watch_list"
    with connect(ensure_warehouse(Home.open())) as connection:
        if view == "watch_list" and style is Format.TABLE:
            _print_rules(fetch(connection, "FROM watch_list"), fetch(connection, "FROM watch_evidence"))
        else:
            print_rows(fetch(connection, f"FROM {view}"), style, connection.view(view).columns)


def _print_rules(rules: list[dict[str, Any]], conditions: list[dict[str, Any]]) -> None:
    lines = []
    for rule in rules:
        count = f"{rule['conditions_met']} met, {rule['conditions_needed']} needed"
        lines += ["", f"{rule['title']}: {rule['state'].replace('_', ' ')} ({count})"]
        for row in (row for row in conditions if row["rule"] == rule["rule"]):
            source = f" [{row['source']}; {row['evidence']}]" if row["source"] else ""
            finding = " ".join(f"{row['finding']}{source}".split())
            lines += [f"  {row['state'].replace('_', ' '):<9}{row['text']}", f"{'':<11}{finding}"]
    print(printable("\n".join(lines[1:]) or "Every watch rule is switched off."))
