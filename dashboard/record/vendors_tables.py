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


def cell(point: Point | None) -> Markup:
    if point is None or point.as_reported is None:
        return ui.figure_cell(point.figure.figure_id if point else None)
    reported = ui.figure_cell(point.as_reported.figure_id)
    return ui.joined(ui.figure_cell(point.figure), ui.small(ui.joined("at 13 weeks, from", reported)))


def _in_quarter(lines: Lines, quarter: str) -> dict[str, Point | None]:
    return {line: points.get(quarter) for line, points in lines.items()}


def shown_rows(lines: Lines, *, one_vendor: bool) -> list[dict[str, object]]:
    """The newest quarter first. One vendor's fiscal period is said once; several vendors', in each cell."""
    rows = []
    for quarter in reversed(quarters_of(lines)):
        points = _in_quarter(lines, quarter)
        known = next(filter(None, points.values()), None)
        row: dict[str, object] = {"Quarter": ui.joined(quarter, one_vendor and known and _period(known))}
        for line, point in points.items():
            row[line] = ui.joined(cell(point), not one_vendor and point and _period(point))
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
        **({"before scaling to 13 weeks": point.as_reported.value} if point.as_reported else {}),
        "evidence": figure.evidence,
        "sources": all_sources(figure),
        "figure ID": figure.figure_id,
    }


def download_rows(lines: Lines, *, one_vendor: bool) -> list[dict[str, object]]:
    """The rows and columns of `shown_rows` as numbers, and after them each cell's range and sources."""
    quarters = {quarter: _in_quarter(lines, quarter) for quarter in reversed(quarters_of(lines))}
    rows: list[dict[str, object]] = []
    for quarter, points in quarters.items():
        known = next(filter(None, points.values()), None)
        fiscal = {"Fiscal period": known and known.fiscal_period} if one_vendor else {}
        values = {line: point and point.figure.value for line, point in points.items()}
        rows.append({"Quarter": quarter, **fiscal, **values})
    for line in lines:
        details = [_details(points[line]) for points in quarters.values()]
        for name in max(details, key=len):
            for row, detail in zip(rows, details, strict=True):
                row[f"{line}: {name}"] = detail.get(name)
    return rows


def show(lines: Lines, file_name: str, *, one_vendor: bool = True) -> None:
    ui.table(shown_rows(lines, one_vendor=one_vendor), right=lines)
    ui.download(
        "Download this table", lambda: ui.csv_bytes(download_rows(lines, one_vendor=one_vendor)), file_name
    )
