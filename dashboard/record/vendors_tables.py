"""Lines by quarter as a table, and the same table as a download."""

from markupsafe import Markup

from dashboard import ui
from dashboard.record.vendors_lines import Lines, Point, quarters_of
from warehouse.figures.wording import UNKNOWN, all_sources

_USUAL_WEEKS = 13


def _length(point: Point) -> str | None:
    return f"{point.weeks} weeks" if point.weeks and point.weeks > _USUAL_WEEKS else None


def _period(point: Point) -> Markup:
    return ui.small(ui.joined(point.fiscal_period, _length(point), by=", "))


def _cell(point: Point | None) -> Markup:
    if point and point.is_projected:
        figure = Markup("<i>{}</i>").format(ui.figure_cell(point.figure.figure_id))
        return ui.joined(figure, ui.small(ui.joined(ui.tag("Projected"), point.method)))
    if point is None or point.as_reported is None:
        return ui.figure_cell(point.figure.figure_id if point else None)
    reported = ui.figure_cell(point.as_reported.figure_id)
    return ui.joined(ui.figure_cell(point.figure), ui.small(ui.joined("at 13 weeks, from", reported)))


def _in_quarter(lines: Lines, quarter: str) -> dict[str, Point | None]:
    return {line: points.get(quarter) for line, points in lines.items()}


def _is_past_its_outlook(points: dict[str, Point], quarter: str) -> bool:
    return quarter > max(points) and points[max(points)].is_projected


def _shown_rows(lines: Lines, quarters: list[str], one_vendor: bool) -> list[dict[str, object]]:
    """One vendor's fiscal period is said once; several vendors', in each cell."""
    rows = []
    for quarter in quarters:
        points = _in_quarter(lines, quarter)
        known = next(filter(None, points.values()), None)
        row: dict[str, object] = {"Quarter": ui.joined(quarter, one_vendor and known and _period(known))}
        for line, point in points.items():
            if _is_past_its_outlook(lines[line], quarter):
                row[line] = ui.small("not projected")
                continue
            row[line] = ui.joined(_cell(point), not one_vendor and point and _period(point))
        rows.append(row)
    return rows


def _details(point: Point | None) -> dict[str, object]:
    if point is None:
        return {"status": UNKNOWN}
    figure = point.figure
    return {
        "status": figure.status,
        "fiscal period": point.fiscal_period,
        "weeks": point.weeks,
        "unit": figure.unit,
        "low": figure.low,
        "high": figure.high,
        "likely low": figure.likely_low,
        "likely high": figure.likely_high,
        "before scaling to 13 weeks": point.as_reported and point.as_reported.value,
        "method": point.method,
        "evidence": figure.evidence,
        "sources": all_sources(figure),
        "figure ID": figure.figure_id,
    }


def _values(lines: Lines, quarter: str) -> dict[str, float | None]:
    """A line's projections have a column of their own, so that no spreadsheet takes one for an actual."""
    values: dict[str, float | None] = {}
    for line, points in lines.items():
        point = points.get(quarter)
        values[line] = point.figure.value if point and not point.is_projected else None
        if any(item.is_projected for item in points.values()):
            values[f"{line}, projected"] = point.figure.value if point and point.is_projected else None
    return values


def _download_rows(lines: Lines, in_order: list[str], one_vendor: bool) -> list[dict[str, object]]:
    """The rows and columns that are shown, as numbers, and after them each cell's range and sources."""
    quarters = {quarter: _in_quarter(lines, quarter) for quarter in in_order}
    rows: list[dict[str, object]] = []
    for quarter, points in quarters.items():
        known = next(filter(None, points.values()), None)
        fiscal = {"Fiscal period": known and known.fiscal_period} if one_vendor else {}
        rows.append({"Quarter": quarter, **fiscal, **_values(lines, quarter)})
    for line in lines:
        details = [_details(points[line]) for points in quarters.values()]
        for name in max(details, key=len):
            if any(detail.get(name) is not None for detail in details):
                for row, detail in zip(rows, details, strict=True):
                    row[f"{line}: {name}"] = detail.get(name)
    return rows


def show(lines: Lines, file_name: str, *, one_vendor: bool = True, newest_first: bool = True) -> None:
    quarters = sorted(quarters_of(lines), reverse=newest_first)
    ui.table(_shown_rows(lines, quarters, one_vendor), right=lines)
    ui.download(
        "Download this table", lambda: ui.csv_bytes(_download_rows(lines, quarters, one_vendor)), file_name
    )
