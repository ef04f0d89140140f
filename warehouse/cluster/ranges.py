"""Ranges that have no best guess, and the limits on what a user may type."""

from collections.abc import Iterable

from warehouse.errors import InputError
from warehouse.figures.figure import Interval, added
from warehouse.figures.wording import UNKNOWN, amount


def between(low: float, high: float) -> Interval:
    """Its value is only the midpoint, and is never shown."""
    return Interval((low + high) / 2, low, high)


def total(parts: Iterable[Interval | None]) -> Interval | None:
    """None if any part is unknown: the sum of the others would pass for a smaller total."""
    parts = list(parts)
    return None if None in parts else added(filter(None, parts))


def scaled(interval: Interval | None, factor: float) -> Interval | None:
    return interval.scaled(factor) if interval else None


def ends(name: str, unit: str, interval: Interval | None) -> dict[str, float | None]:
    """A range as two columns: `cost_low_usd` and `cost_high_usd`."""
    low, high = (round(interval.low, 6), round(interval.high, 6)) if interval else (None, None)
    return {f"{name}_low_{unit}": low, f"{name}_high_{unit}": high}


def dollars(interval: Interval | None, unknown: str = UNKNOWN) -> str:
    """To three digits, which is all that asking prices support."""
    return _joined(_rounded(interval.low), _rounded(interval.high)) if interval else unknown


def _rounded(value: float) -> str:
    value = float(f"{value:.3g}")
    return amount(value) if abs(value) >= 1e6 else _whole(value)


def whole_dollars(interval: Interval | None, unknown: str = UNKNOWN) -> str:
    return _joined(_whole(interval.low), _whole(interval.high)) if interval else unknown


def _whole(value: float) -> str:
    return f"{'−' if value < 0 else ''}${abs(value):,.0f}"


def hourly(interval: Interval | None) -> str:
    return _joined(f"${interval.low:,.3f}", f"${interval.high:,.3f}") if interval else UNKNOWN


def points(interval: Interval | None) -> str:
    if interval is None:
        return UNKNOWN
    return _joined(f"{interval.low:,.2f}", f"{interval.high:,.2f}").replace("-", "−") + " points"


def watts(interval: Interval | None) -> str:
    if interval is None:
        return UNKNOWN
    size, unit = (1e6, "MW") if interval.high >= 1e6 else (1e3, "kW") if interval.high >= 1e3 else (1, "W")
    return f"{_joined(amount(interval.low / size, 'watts'), amount(interval.high / size, 'watts'))} {unit}"


def _joined(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def require_within(what: str, value: float | None, low: float, high: float) -> None:
    """Not-a-number fails too. None is a value that was not given."""
    if value is not None and not low <= value <= high:
        raise InputError(f"{what} must be between {low:,} and {high:,}, not {value:,}.")
