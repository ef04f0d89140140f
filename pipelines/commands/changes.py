from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.commands.brief import SinceOption
from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.figures.wording import UNKNOWN, amount
from warehouse.home.folder import Home

if TYPE_CHECKING:
    from warehouse.monitor.changes.causes import Cause
    from warehouse.monitor.changes.items import Change
    from warehouse.monitor.changes.totals import TotalChange

app = typer.Typer()


@app.command()
def changes(
    since: SinceOption = None,
    totals: Annotated[
        bool, typer.Option("--totals", help="Only the totals of buyer spend, each split by cause.")
    ] = False,
    style: FormatOption = Format.TABLE,
) -> None:
    """What changed, and why: new data, a restatement, your own edit or new starter data."""
    from pipelines.load.changes import read_changes
    from warehouse.monitor.changes.items import Change
    from warehouse.monitor.changes.totals import TotalChange

    home = Home.open()
    ensure_warehouse(home)
    found = read_changes(home, since.date() if since else None)
    say(" ".join(filter(None, [found.headline, found.since.caveat])))
    if style is not Format.TABLE:
        rows = [row._asdict() for row in (found.totals if totals else found.items)]
        print_rows(rows, style, list(TotalChange._fields if totals else Change._fields))
        return
    if found.items and not totals:
        print_rows([_item(item) for item in found.items], style)
        print()
    if found.totals:
        print_rows([_total(total, found.causes) for total in found.totals], style)
    elif found.items:
        say("No total of buyer spend changed.")


def _item(item: "Change") -> dict[str, object]:
    return {
        "cause": item.cause.replace("_", " "),
        "what": item.label,
        "before": item.before_words or UNKNOWN,
        "after": item.after_words or UNKNOWN,
        "change": item.action,
        "evidence": item.evidence,
        "source": item.source,
    }


def _total(total: "TotalChange", causes: list["Cause"]) -> dict[str, object]:
    from warehouse.monitor.changes.totals import signed

    effects = {
        cause.replace("_", " "): None if usd is None else signed(usd)
        for cause, usd in total.effects.items()
        if cause in causes
    }
    return {
        "quarter": total.quarter,
        "buyer spend": total.fabric,
        "before": amount(total.before_usd),
        "after": amount(total.after_usd),
        "change": total.action if total.change_usd is None else signed(total.change_usd),
        **effects,
        "note": total.coverage_note,
    }
