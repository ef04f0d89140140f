from datetime import date
from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError, describe_errors
from warehouse.home.folder import Home
from warehouse.records.fields import DriverName

app = typer.Typer()
group = typer.Typer(help="The judgements behind the outlook, past guidance.", no_args_is_help=True)
app.add_typer(group, name="drivers")

End = Annotated[
    str | None, typer.Option(metavar="NUMBER", help="Default: as it is, or the mid if that passes it.")
]


@group.command("list")
def list_drivers(style: FormatOption = Format.TABLE) -> None:
    """List the drivers in force. As CSV, it is a file to edit and ingest."""
    from warehouse.database.query import query
    from warehouse.records.assumed import Driver

    rows = query(ensure_warehouse(Home.open()), "FROM drivers ORDER BY driver, year NULLS FIRST")
    if style is Format.TABLE:
        readable = [
            {
                "driver": row["driver"],
                "year": str(row["year"] or "every"),
                **{end: row[end] for end in ("low_pct", "mid_pct", "high_pct")},
                "set on": f"{row['set_on']}{' (stale)' if row['is_stale'] else ''}",
                "from whom": f"{row['who']}, ledger {row['ledger_id']}"
                if row["ledger_id"]
                else row["origin"],
            }
            for row in rows
        ]
        print_rows(readable, style)
    else:
        print_rows(rows, style, list(Driver.model_fields))


@group.command("set")
def set_driver(
    driver: DriverName,
    mid: Annotated[str, typer.Option(metavar="NUMBER", help="The likeliest value, in percent or points.")],
    why: Annotated[str, typer.Option(help="The rationale, which is kept with the edit.")],
    year: Annotated[int | None, typer.Option(help="A calendar year. Default: every year.")] = None,
    low: End = None,
    high: End = None,
) -> None:
    """Set one driver."""
    from pydantic import ValidationError

    from pipelines.edits.entry import enter
    from pipelines.load.gather import gather
    from warehouse.outlook.drivers import drivers_in_force
    from warehouse.records.assumed import Driver
    from warehouse.settle.describe import describe

    home = Home.open()
    inputs = gather(home)
    cells = {"driver": driver, "year": year, "set_on": date.today(), "rationale": why.strip()}
    cells |= dict.fromkeys(("low_pct", "mid_pct", "high_pct"), mid.removesuffix("%"))
    try:
        value = float(Driver.from_cells(cells).mid_pct)
        if now := drivers_in_force(inputs).figure(driver, year):
            cells |= {"low_pct": f"{min(now.low, value):.10g}", "high_pct": f"{max(now.high, value):.10g}"}
        given = {"low_pct": low, "high_pct": high}
        row = Driver.from_cells(cells | {name: end.removesuffix("%") for name, end in given.items() if end})
    except ValidationError as error:
        raise InputError(f"Nothing was stored: {describe_errors(error)}.") from error
    receipt = enter(home, [row], file="drivers set")
    stored = f"Stored as entry {receipt.entry_id}" if receipt.entry_id else "Stored already"
    say("\n".join([f"{stored}. {describe(inputs.catalog, row)}.", *receipt.warnings]))


@group.command()
def reset() -> None:
    """Take back your edits, so that the starter drivers apply again. The ledger keeps the history."""
    from pipelines.edits.undo import reset_drivers

    count = reset_drivers(Home.open())
    say(f"Took back {count} of your rows." if count else "You have edited no driver, so nothing changed.")
