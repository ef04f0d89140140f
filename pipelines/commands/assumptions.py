from typing import Annotated, Any, Literal

import typer

from pipelines.commands._options import parse_quarter, vendor_slug
from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()
group = typer.Typer(help="The shares behind who gets paid. Change them with `ingest`.", no_args_is_help=True)
app.add_typer(group, name="assumptions")

VendorOption = Annotated[str | None, typer.Option(help="Only this vendor's.")]
AssumptionKind = Literal["allocation", "supply_link", "pool"]


@group.command("list")
def list_assumptions(
    vendor: VendorOption = None,
    quarter: Annotated[
        str | None, typer.Option(help="Only those in force in this quarter, as 2026Q2.")
    ] = None,
    kind: Annotated[
        AssumptionKind | None, typer.Option(help="Only this kind. As CSV, it is a file to edit and ingest.")
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the allocations, supply links and pools in force. --quarter adds their reconciled values."""
    from warehouse.database.query import query
    from warehouse.records.kinds import TABLE_KINDS

    home = Home.open()
    slug = None if vendor is None else vendor_slug(home, vendor)
    rows = query(
        ensure_warehouse(home),
        "SELECT assumptions.*, (SELECT reconciled_pct FROM reconciled_shares "
        "WHERE quarter = $3 AND assumption_id = figure_id) AS reconciled_pct "
        "FROM assumptions WHERE coalesce(vendor = $1, true) AND coalesce(kind = $2, true) "
        "AND coalesce($3 BETWEEN from_quarter AND coalesce(to_quarter, '9999'), true) "
        "ORDER BY kind, vendor, from_quarter, line, supplier",
        [slug, kind, quarter and parse_quarter(quarter)],
    )
    if style is Format.TABLE:
        print_rows([_readable(row, bool(quarter)) for row in rows], style)
    else:
        print_rows(rows, style, list(TABLE_KINDS[kind].model_fields) if kind else None)
    if not rows:
        say("No assumption matches.")
    elif stale := sum(row["is_stale"] for row in rows):
        say(f"{stale} of {len(rows)} are stale: last set more than two quarters ago.")


def _readable(row: dict[str, Any], in_one_quarter: bool) -> dict[str, object]:
    reconciled = None if row["reconciled_pct"] is None else round(row["reconciled_pct"], 1)
    edit = f"{row['who']}, ledger {row['ledger_id']}, {'reconciled' if row['reconcile'] else 'as typed'}"
    return {
        "assumption": row["title"],
        "from": row["from_quarter"],
        "to": row["to_quarter"],
        **{end: row[end] for end in ("low_pct", "mid_pct", "high_pct")},
        **({"reconciled_pct": reconciled} if in_one_quarter else {}),
        "basis": row["basis"],
        "set on": f"{row['set_on']}{' (stale)' if row['is_stale'] else ''}",
        "from whom": edit if row["ledger_id"] else row["origin"],
    }


@group.command()
def reset(
    vendor: VendorOption = None,
    line: Annotated[str | None, typer.Option(help="Only this line's, such as infiniband_revenue.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every vendor's, and the pools.")] = False,
) -> None:
    """Take back your edits, so that the starter assumptions apply again. The ledger keeps the history."""
    from pipelines.edits.undo import reset_assumptions
    from warehouse.catalog import load_catalog

    if everything == bool(vendor or line):
        raise InputError("Say what to reset: either --all, or --vendor and/or --line.")
    home = Home.open()
    if line is not None and line not in load_catalog(home).metrics:
        raise InputError(f"No line is called {line!r}. `assumptions list --format csv` shows them.")
    count = reset_assumptions(home, vendor=None if vendor is None else vendor_slug(home, vendor), line=line)
    say(f"Took back {count} of your rows." if count else "You have no edits there, so nothing changed.")
