"""The queries and sentences that the outlook's command and its page share."""

from collections.abc import Mapping
from typing import Any

from warehouse.figures.wording import amount

_COLUMNS = "low_usd, mid_usd, high_usd, status, figure_id"
PAST_SPEND = """
SELECT quarter AS period, fabric AS part, low_usd, mid_usd, high_usd, status, figure_id
FROM fabric_totals
WHERE quarter <= (SELECT quarter FROM paid_quarters WHERE is_default) AND mid_usd IS NOT NULL
ORDER BY period, mid_usd DESC
"""
SPEND = f"""
SELECT scenario, period, cut, part, {_COLUMNS}, projected_quarters FROM outlook_totals
WHERE scenario = $1 AND contains(period, 'Q') = ($2 = 'quarter')
ORDER BY period, cut, mid_usd DESC
"""
LINES = {
    "quarter": "FROM outlook WHERE scenario = ? AND vendor = ? ORDER BY tier NULLS FIRST, metric, quarter",
    "year": "FROM outlook_years WHERE scenario = ? AND vendor = ? ORDER BY tier NULLS FIRST, metric, year",
}
NEXT_REVENUE = """
SELECT outlook.*, guide.words AS guidance FROM outlook JOIN figures AS guide ON guide.figure_id = guide_id
WHERE scenario = ? AND metric = 'revenue' AND method = 'guided_quarter'
QUALIFY quarter = min(quarter) OVER (PARTITION BY vendor)
ORDER BY mid_usd DESC
"""
SCORE = "FROM backtest_score WHERE metric = 'revenue'"
FORECASTS = "FROM outlook_vs_forecasts ORDER BY market, period, published_on DESC"
WARNINGS = "FROM outlook_warnings ORDER BY vendor NULLS FIRST, detail"
NO_OUTLOOK = (
    "There is no outlook for buyer spend: it needs a reconciled quarter, and a growth driver for the sellers "
    "that give no guidance."
)
UNTESTED = "The split by fabric, and all that lies past guidance, cannot be tested: no one reports the split."
RANGES = "A range runs from the low scenario to the high. For a money line it adds that of today's estimate."
GAPS = (
    "A gap is the estimate over the actual, or until then over our projection. With no estimate, it is our "
    "projection over guidance."
)
NO_FORECASTS = (
    "No current forecast counts a market as we do. Those of other scopes are never set beside ours."
)
NO_CAPEX = "No quarter has both buyer spend and a buyer's capex."
INDEX = "These are not all the buyers, so it is an index and not a share."


def score_sentence(score: Mapping[str, Any]) -> str:
    """From a row of `backtest_score`."""
    ours, guided, trend = (
        amount(score[f"{way}_error_pct"], "percent", 2) for way in ("projected", "guided", "trend")
    )
    return (
        f"Replayed over {score['quarters']} past quarters with only what was public then, the next quarter's "
        f"revenue was off by {ours} on average, against {guided} for guidance as given "
        f"and {trend} for the trend."
    )


def signed_pct(pct: float | None) -> str:
    return "" if pct is None else f"{pct:+z.1f}%".replace("-", "−")


def miss(row: Mapping[str, Any], way: str) -> str:
    """How far one way of projecting was from the actual, in a row of `outlook_backtest`."""
    return signed_pct(None if row[way] is None else 100 * (row[way] / row["actual"] - 1))
