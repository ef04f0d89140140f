"""The research firms' statements as tables: who said what and when, the caveat, and our own figure."""

from collections.abc import Callable, Mapping

from markupsafe import Markup

from dashboard import ui
from dashboard.money.our_ranges import our_cell, our_text
from warehouse.database.query import Row
from warehouse.figures.wording import FigureText

STATEMENTS = """(
    SELECT
        market_figures.*, model_value, fit.likely_low AS model_low, fit.likely_high AS model_high,
        fit.unit AS model_unit, fit.kind AS fit_kind, outcome AS fit_outcome
    FROM market_figures LEFT JOIN evidence_fit AS fit USING (figure_id)
)"""
"""`market_figures`, each beside our reconciled figure where there is one."""
OURS = "Our figure"


def source(row: Row) -> Markup:
    return ui.joined(ui.link(row["source"], row["source_url"]), ui.small(ui.evidence_mark(row["evidence"])))


def provenance(row: Row) -> dict[str, object]:
    """Only `quote` holds the source's own words."""
    return {
        "Published": row["published_on"] or "Undated",
        "Source": source(row),
        "Caveat": ui.joined(ui.small(row["note"]), ui.small(row["quote"] and f"“{row['quote']}”")),
    }


def our_figure(row: Row) -> Markup:
    """For a row of `STATEMENTS`."""
    if row["model_value"] is None:
        return Markup()
    is_ceiling = row["fit_kind"] == "ceiling"
    outcomes = {
        "agrees": "under this ceiling" if is_ceiling else "agrees",
        "binds": "held down by this ceiling" if is_ceiling else "fitted to this",
        "set_aside": "this was set aside",
    }
    remark = ui.joined(is_ceiling and "AI back-end only", outcomes[row["fit_outcome"]], by=", ")
    ours = our_text(row["model_value"], row["model_low"], row["model_high"], row["model_unit"])
    return ui.joined(our_cell(ours), ui.small(remark))


def our_share(row: Row) -> FigureText:
    """For a row of `fabric_shares`."""
    return our_text(row["model_share_pct"], row["model_low_pct"], row["model_high_pct"], "percent")


def explain_ours() -> None:
    ui.note(
        "Our figure is the reconciled market's estimate of the same thing. It and its likely range were "
        "fitted to these statements, so agreement is no independent test. It is blank outside our scope and "
        "quarters. A rank is by the mids."
    )


def statements(rows: list[Row], subject: Callable[[Row], Mapping[str, object]], file_name: str) -> None:
    """For rows of `STATEMENTS`. `subject` gives the cells that say whom a row is about."""
    has_ours = any(row["model_value"] is not None for row in rows)
    ui.listing(
        rows,
        lambda row: {
            "Period": row["period"],
            **subject(row),
            "Measure": ui.joined(
                ui.name(row["measure"]),
                row["is_forecast"] and ui.tag("Forecast"),
                not row["is_current"] and ui.tag("Replaced", "warn"),
            ),
            "As stated": ui.figure_cell(row["figure_id"], marks=False),
            **({OURS: our_figure(row)} if has_ours else {}),
            **provenance(row),
        },
        right=["As stated", OURS],
        csv_name=file_name,
    )


def _is_tied(rank: Row, rows: list[Row]) -> bool:
    """Leaders that were named in no order have a range of ranks, and are not tied."""
    same = [row for row in rows if all(row[key] == rank[key] for key in ("period", "measure", "low", "high"))]
    return bool(rank["low"] == rank["high"]) and len({row["subject"] for row in same}) > 1


def standings(rows: list[Row]) -> None:
    """A row for each period and vendor, with the firm's rank and share side by side, and then ours."""
    places: dict[tuple[str, str], dict[str, Row]] = {}
    for row in rows:
        places.setdefault((row["period"], row["subject_name"]), {})[row["measure"]] = row
    has_ours = any(row["model_value"] is not None for row in rows)
    table = []
    for (period, vendor), said in places.items():
        cells = {
            ui.name(measure): ui.figure_cell(
                said[measure]["figure_id"] if measure in said else None, marks=False
            )
            for measure in ("rank", "share")
        }
        if "rank" in said and _is_tied(said["rank"], rows):
            cells[ui.name("rank")] = ui.joined(cells[ui.name("rank")], "(tied)")
        ours = {OURS: ui.joined(*map(our_figure, said.values()))} if has_ours else {}
        table.append({"Period": period, "Vendor": vendor, **cells, **ours, **_merged(list(said.values()))})
    ui.table(table, right=["Rank", "Share", OURS])
    ui.download_csv(rows, "ranks_and_shares.csv")


def _merged(rows: list[Row]) -> dict[str, object]:
    """A rank and a share mostly come from one release, which is then named once."""
    each = [provenance(row) for row in rows]
    return {name: ui.joined(*dict.fromkeys(cells[name] for cells in each)) for name in each[0]}
