"""The provisional parts of a quarter, in few words. The warehouse says which they are, and why."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipelines.brief.document import Note, Text
from pipelines.brief.reader import BriefReader
from warehouse.database.query import Row
from warehouse.figures.wording import listed

_MOST_NAMED = 6
_MATERIAL_PCT = 10
_WEAK_LINES = """
FROM who_gets_paid WHERE quarter = ? AND tier = 'direct' AND weakness IS NOT NULL
ORDER BY mid_usd DESC NULLS LAST, vendor
"""
_LATE_SWITCHES = """
FROM switch_market AS sold SEMI JOIN who_gets_paid AS line
    ON (line.quarter, line.fabric, line.vendor) = (sold.quarter, sold.fabric, sold.seller)
    AND line.tier = 'direct' AND line.is_late
WHERE quarter = ? AND is_provisional ORDER BY mid_usd DESC, seller
"""


class WeakLine(NamedTuple):
    vendor: str
    is_late: bool


def weak_lines(reader: BriefReader, quarter: str) -> list[WeakLine]:
    """The direct sellers', the largest first."""
    return [WeakLine(row["vendor"], row["is_late"]) for row in reader.rows(_WEAK_LINES, quarter)]


def late_switches(reader: BriefReader, quarter: str) -> list[Row]:
    """The rows of `switch_market` that are projected, the largest first."""
    return reader.rows(_LATE_SWITCHES, quarter)


def is_material(switches: list[Row]) -> bool:
    """Whether these sell enough to qualify a statement about the whole switch market."""
    return sum(row["share_pct"] or 0 for row in switches) >= _MATERIAL_PCT


def companies(reader: BriefReader, slugs: Iterable[str], most: int = _MOST_NAMED) -> str:
    """`A, B and 3 others`."""
    names = [reader.name(slug) for slug in dict.fromkeys(slugs)]
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"])


def reasons_note(reasons: str) -> Note:
    return Note(f"Provisional: {reasons}.")


def provisional_parts(
    reader: BriefReader, lines: Sequence[WeakLine], missing: list[str], reasons: str | None
) -> Text:
    """One sentence that names the sellers. Its note has the `reasons`, which are `weak_bases`."""
    if not reasons:
        return ()
    late = [line.vendor for line in lines if line.is_late]
    inexact = [line.vendor for line in lines if line.vendor not in late]
    parts = [
        late and f"sales at {companies(reader, late)} are projected, not yet reported",
        inexact and f"{'those' if late else 'sales'} at {companies(reader, inexact)} rest on inexact figures",
        missing and f"sales at {companies(reader, missing)} are missing",
    ]
    words = "; ".join(part for part in parts if part)
    return f"Provisional in part: {words}.", reasons_note(reasons)
