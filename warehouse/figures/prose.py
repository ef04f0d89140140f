"""Figures as an analyst writes them in a sentence. Pages, the brief and the results note share these."""

from datetime import date

from warehouse.figures.figure import Figure
from warehouse.figures.wording import FRACTIONS, amount, in_words, interval_text, leading_text

SLIGHT_PCT = 1.0
"""A smaller move is no news, and never leads."""
_NEAR_POINTS = 2.5


def figure_words(figure: Figure) -> str:
    """An estimate with its likely range; a reported number without the range that its rounding gives."""
    if figure.status in ("estimated", "projected") or figure.likely_low is not None:
        return str(leading_text(figure))
    if figure.hedged or (figure.words and not figure.unit.isupper()):
        return in_words(figure)
    if figure.words and figure.words.endswith("B"):
        return figure.words
    digits = 2 if figure.unit == "quarters" else 4 if abs(figure.value) >= 1e11 else 3
    return interval_text(*figure.interval, figure.unit, digits).value


def round_words(figure: Figure) -> str:
    """With no range, for a sentence whose note gives it."""
    if figure.status not in ("estimated", "projected"):
        return figure_words(figure)
    return amount(figure.value, figure.unit, 3 if abs(figure.value) >= 1e10 else 2)


def percent_words(pct: float) -> str:
    """`72%` or `3.7%`, with no sign."""
    return amount(abs(pct), "percent", 2)


def signed_percent(pct: float) -> str:
    """For a table: `+72%` or `−3.7%`."""
    return f"{pct:+z,.{1 if abs(pct) < 9.95 else 0}f}%".replace("-", "−")


def share_words(pct: float) -> str:
    """One of our shares: `nearly three-quarters` where a plain fraction is close, and otherwise `44%`."""
    nearest = min(FRACTIONS, key=lambda fraction: abs(pct - fraction))
    if abs(gap := pct - nearest) > _NEAR_POINTS:
        return percent_words(pct)
    return f"{'about' if abs(gap) < 1 else 'nearly' if gap < 0 else 'just over'} {FRACTIONS[nearest]}"


def change_pct(before: Figure, after: Figure) -> float | None:
    """Between the central values. None where they cannot be compared."""
    return 100 * (after.value / before.value - 1) if before.value > 0 and before.unit == after.unit else None


def growth_words(pct: float) -> str:
    """`up 21%`, `down 3.7%` or `little changed`."""
    return (
        "little changed" if abs(pct) < SLIGHT_PCT else f"{'up' if pct > 0 else 'down'} {percent_words(pct)}"
    )


def growth_verb(pct: float) -> str:
    """`rose 21%`, `fell 3.7%`, `more than doubled` or `held steady`."""
    if abs(pct) < SLIGHT_PCT:
        return "held steady"
    if 100 < pct < 300:
        return f"more than {'tripled' if pct > 200 else 'doubled'}"
    return f"{'rose' if pct > 0 else 'fell'} {percent_words(pct)}"


def rank_words(place: int, *, is_tied: bool = False) -> str:
    """For a table: `3`, or `1 (tied)`."""
    return f"{place} (tied)" if is_tied else str(place)


def day_words(day: date) -> str:
    """`8 January`."""
    return f"{day.day} {day:%B}"


def quotation(figure: Figure) -> str | None:
    """The source's own sentence in quotation marks. Nothing else gets them: `words` and `note` are ours."""
    return f"“{figure.quote}”" if figure.quote else None
