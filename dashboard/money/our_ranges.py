"""The likely range of our figure for each published statement, of which the warehouse holds the mid alone."""

from markupsafe import Markup

from dashboard import data, ui
from dashboard.money.shared import money
from warehouse.figures.wording import FigureText, amount, interval_text

Ends = tuple[float, float]


@data.at_hand(1)
@data.per_build
def _likely_ends() -> dict[str, Ends]:
    """By the statement's ID, from the draws that give every other likely range. A rank has none."""
    import numpy as np

    from warehouse.money.market.distance import Distance
    from warehouse.money.market.solver import _LIKELY_PERCENTILES, _draws, _standing

    market = money().market
    problem, solution = market.problem, market.solution
    draws = _draws(Distance(problem), _standing(problem, solution.set_aside), solution).tolist()
    ends = {}
    for item in market.conditions:
        if item.kind not in ("identity", "rank"):
            readings = [value for value in map(item.reading, draws) if value is not None]
            if readings:
                low, high = np.percentile(readings, _LIKELY_PERCENTILES).tolist()
                ends[item.figure.figure_id] = low, high
    return ends


def _ends(statement_id: str) -> Ends | None:
    known = _likely_ends()
    if statement_id in known:
        return known[statement_id]
    # An implied share is 100% less the one that was stated.
    stated = (known.get(item.figure_id) for item in data.figures()[statement_id].inputs)
    return next(((100 - ends[1], 100 - ends[0]) for ends in stated if ends), None)


def our_text(statement_id: str, value: float, unit: str) -> FigureText:
    """`67.6% (likely 65.9 to 69.6)`, where `value` is our mid for what that statement states."""
    if unit == "rank" or not (ends := _ends(statement_id)):
        return FigureText(amount(value, unit))
    text = interval_text(value, min(ends[0], value), max(ends[1], value), unit, 3)
    return text._replace(ends=text.ends and f"likely {text.ends}")


def our_cell(statement_id: str, value: float, unit: str) -> Markup:
    text = our_text(statement_id, value, unit)
    ends = text.ends and Markup('<span class="fs-range">({})</span>').format(text.ends)
    return ui.joined(ui.joined(text.value, ends), ui.status_mark("estimated", words=False), by="\u00a0")
