"""Tables of text, marks and links, as plain HTML that wraps, prints and can be read aloud."""

from collections.abc import Callable, Collection, Mapping, Sequence

from markupsafe import escape

from dashboard.ui.addresses import draw
from dashboard.ui.downloads import download_csv
from dashboard.ui.states import empty as empty_state
from warehouse.database.query import Row

_ROWS_WITHOUT_SCROLLING = 16
_COLUMNS_WITHOUT_SCROLLING = 7
_COLUMNS_ON_A_PHONE = 3
_NOTHING = "Nothing to show."


def table(
    rows: Sequence[Mapping[str, object]],
    *,
    right: Collection[str] = (),
    empty: str = _NOTHING,
    is_narrow: bool = False,
) -> None:
    """Each row maps a heading to a cell: text (escaped), None (blank), or HTML from this kit.

    `right` names the columns of numbers. `empty` is said when there are no rows: say what to do next.
    On a phone each row becomes a card, unless the table has few columns or `is_narrow`.
    """
    if not rows:
        empty_state(empty)
        return
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    classes = {heading: ' class="fs-right"' if heading in right else "" for heading in headings}
    head = "".join(f'<th scope="col"{classes[heading]}>{escape(heading)}</th>' for heading in headings)
    openings = {name: f'<td{classes[name]} data-label="{escape(name)}">' for name in headings}
    body = "".join(
        "<tr>" + "".join(f"{openings[name]}{_cell(row.get(name))}</td>" for name in headings) + "</tr>"
        for row in rows
    )
    long = " fs-long" if len(rows) > _ROWS_WITHOUT_SCROLLING else ""
    wide = " fs-wide" if len(right) > _COLUMNS_WITHOUT_SCROLLING else ""
    stacks = " fs-stacks" if len(headings) > _COLUMNS_ON_A_PHONE and not is_narrow else ""
    # Some browsers hide the scroll bar, and the table would seem to end where its box does.
    count = long and f'<p class="fs-note fs-count">{len(rows):,} rows: scroll the table for the rest.</p>'
    draw(
        f'<div class="fs-table{long}{wide}{stacks}" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>{count}"
    )


def listing(
    rows: Sequence[Row],
    cells: Callable[[Row], Mapping[str, object]],
    *,
    right: Collection[str] = (),
    empty: str = _NOTHING,
    csv_name: str | None = None,
) -> None:
    """A query's rows as a `table` of their `cells`. With `csv_name`, the rows are offered as that file."""
    table([cells(row) for row in rows], right=right, empty=empty)
    if csv_name:
        download_csv(rows, csv_name)


def _cell(content: object) -> str:
    text = escape("" if content is None else content)
    if not text:
        return ""
    # A date or a period must not break at its hyphen.
    return f'<span class="fs-whole">{text}</span>' if len(text) < 16 else text
