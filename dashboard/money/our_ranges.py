"""Our figure for what a statement states, with its likely range."""

from markupsafe import Markup

from dashboard import ui
from warehouse.figures.wording import FigureText, amount, interval_text


def our_text(value: float, low: float | None, high: float | None, unit: str) -> FigureText:
    """`67.6% (likely 65.9 to 69.6)`. A rank has no range."""
    if low is None or high is None:
        return FigureText(amount(value, unit))
    text = interval_text(value, low, high, unit, 3)
    return text._replace(ends=text.ends and f"likely {text.ends}")


def our_cell(text: FigureText) -> Markup:
    ends = text.ends and Markup('<span class="fs-range">({})</span>').format(text.ends)
    return ui.joined(ui.joined(text.value, ends), ui.status_mark("estimated", words=False), by="\u00a0")
