"""What every cross-check shares: its verdict."""

import math
from typing import Literal

from warehouse.database.tables import Check
from warehouse.figures.figure import Figure, Interval
from warehouse.records.periods import Span, quarter_label

Agreement = Literal["mid", "range", "neither"]
VERDICTS: dict[Agreement, str] = {
    "mid": "The mid agrees.",
    "range": "Only the range agrees.",
    "neither": "Neither the mid nor the range agrees.",
}


def agreement(ours: Interval, low: float | None, high: float | None) -> Agreement:
    """How ours fits between two limits; None is no limit."""
    slack = 1e-9 * max(abs(ours.value), 1)
    floor, ceiling = -math.inf if low is None else low - slack, math.inf if high is None else high + slack
    if floor <= ours.value <= ceiling:
        return "mid"
    return "range" if ours.low <= ceiling and floor <= ours.high else "neither"


def cross_check(
    name: str,
    subject: str,
    span: Span,
    verdict: Agreement,
    *,
    fitted: bool,
    finding: str,
    implication: str,
    figure: Figure,
) -> Check:
    """It passes only if the mid agrees. The implication is told only where it does not."""
    passed = verdict == "mid"
    return Check(
        name,
        subject if span.length == 1 else f"{subject} {span.label()}",
        quarter_label(span.last),
        passed,
        " ".join([finding, VERDICTS[verdict], *([] if passed else [implication])]),
        verdict,
        "calibration" if fitted else "independent",
        figure,
    )
