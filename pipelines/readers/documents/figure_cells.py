"""A table's cell as a figure: `$ 1,234`, `(5) %`, `Up 12%`, `$4.2 billion - $4.4 billion`, `70 bps`."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from pipelines.readers.words import CURRENCY_OF, FOOTNOTE_MARK, SCALE_OF, SHARED_SIGNS, any_of

_SIGN = any_of((*CURRENCY_OF, *SHARED_SIGNS))
_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,4})?|\d{1,12}(?:\.\d{1,4})?"
_SCALE = rf"{any_of(SCALE_OF)}\b"
_PERCENT = r"%|percent\b"
_POINTS = r"(?:p?pts?|pp|bps?|(?:basis |percentage )?points?)\b\.?"
_MEASURED = rf"(?:{_SIGN} ?)?(?:{_DIGITS})(?: ?(?:{_SCALE}|{_PERCENT}))?"
# In a row of plain text "12 - 15" is three cells, so a spaced dash joins only two scaled amounts or rates.
_LINK = r"(?: to |[-–—]|(?:(?<=[%a-z])|(?= [-–] \$)) [-–—] )"
_CELL = re.compile(
    rf"""(?P<blank>(?:{_SIGN}\ ?)?(?:[—–]+|-+|n/?[am]\b|n\.m\.|flat\b|unchanged\b|nil\b|\*+)
        (?:\ ?(?:{_PERCENT}|{_POINTS}))?(?=\ |$))
    |(?P<about>~\ ?|approx(?:imately|\.)?\ |about\ )?(?:(?P<direction>up|down)\ )?
    (?P<open>\(\ ?)?(?P<minus>[-−–])?\+?(?:(?P<sign>{_SIGN})\ ?)?(?P<inner>\(\ ?|[-−])?
    (?P<digits>{_DIGITS})(?:\ ?\))?
    (?:\ ?(?:(?P<scale>{_SCALE})|(?P<percent>{_PERCENT})|(?P<points>{_POINTS})))?(?:\ ?\))?
    (?:(?-x:{_LINK})(?P<high>(?-x:{_MEASURED})))?
    (?P<tolerance>,?\ ?\(?(?:\+\ ?/\ ?[-–]|±|plus\ or\ minus)\ ?(?-x:{_MEASURED})(?:\ ?(?-x:{_POINTS}))?\)?)?
    (?-x:{FOOTNOTE_MARK})*(?=\ |$)""".replace(_POINTS, f"(?-x:{_POINTS})"),
    re.IGNORECASE | re.VERBOSE,
)
_MARK_APART = re.compile(rf"(?<=[\d%]) (?:{FOOTNOTE_MARK})$")
_YEAR = re.compile(rf"20\d\d(?:{FOOTNOTE_MARK})?")


class CellFigure(NamedTuple):
    kind: Literal["amount", "percent", "points", "blank"]
    value: Decimal = Decimal(0)
    high: Decimal | None = None
    sign: str = ""
    """The currency's sign, in lower case."""
    scale: str | None = None
    is_rough: bool = False


def cell_figure(text: str) -> CellFigure | None:
    match = _CELL.fullmatch(_MARK_APART.sub("", text))
    if not match:
        return None
    if match["blank"]:
        return CellFigure("blank")
    value = Decimal(match["digits"].replace(",", ""))
    is_down = (match["direction"] or "").lower() == "down"
    figure = CellFigure(
        "percent" if match["percent"] else "points" if match["points"] else "amount",
        -value if is_down or match["open"] or match["minus"] or match["inner"] else value,
        sign=(match["sign"] or "").lower(),
        scale=SCALE_OF.get((match["scale"] or "").lower()),
        is_rough=bool(match["about"] or match["tolerance"]),
    )
    top = cell_figure(match["high"]) if match["high"] else None
    return ranged(figure, top) if top else figure


def ranged(low: CellFigure, top: CellFigure) -> CellFigure:
    """The top may carry the unit for both, or a larger one: "$950 million to $1.05 billion"."""
    is_larger = (low.scale, top.scale) == ("million", "billion")
    high = (top.value * 1000).quantize(low.value) if is_larger else top.value
    return low._replace(kind=top.kind, high=high, scale=low.scale or top.scale)


def is_figure(text: str) -> bool:
    """A year is not, since it heads a column."""
    figure = cell_figure(text)
    return figure is not None and figure.kind != "blank" and not _YEAR.fullmatch(text)


def closing_cells(line: str) -> tuple[str, list[str]]:
    """A line's opening words, and the unbroken run of cells that ends it."""
    cells: list[re.Match[str]] = []
    position = 0
    while position < len(line):
        if match := _CELL.match(line, position):
            cells.append(match)
            position = match.end() + 1
        else:
            cells, position = [], line.find(" ", position) + 1 or len(line)
    return line[: cells[0].start()].strip() if cells else line, [cell[0] for cell in cells]


def only_cells(line: str) -> list[str]:
    """The cells of a line that has nothing else."""
    label, cells = closing_cells(line) if _CELL.match(line) else (line, [])
    return [] if label else cells


def is_change(change: CellFigure, new: CellFigure, old: CellFigure) -> bool:
    """Whether it is the change from the old amount to the new, as far as their rounding can tell."""
    slack = _last_place(new.value) / 2
    if change.kind == "amount":
        return abs(new.value - old.value - change.value) <= 2 * slack
    if old.value <= slack:
        return False
    least, most = (new.value - slack) / (old.value + slack), (new.value + slack) / (old.value - slack)
    margin = _last_place(change.value)
    return new.scale == old.scale and 100 * least - 100 - margin <= change.value <= 100 * most - 100 + margin


def _last_place(value: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(value.as_tuple().exponent))
