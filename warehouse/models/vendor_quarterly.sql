-- One row per vendor, metric and fiscal quarter: the level that stands. An unknown level has no row.
-- key: vendor, metric, quarter
WITH levels AS (
    SELECT vendor, metric, quarter, figure_id, sources FROM raw.levels
    UNION ALL
    SELECT vendor, metric, quarter, figure_id, sources FROM raw.filled_bases
)
SELECT
    levels.vendor,
    levels.metric,
    levels.quarter,
    calendar.fiscal_period,
    calendar.period_start,
    calendar.period_end,
    figures.value,
    figures.low,
    figures.high,
    figures.unit AS currency,
    figures.status,
    figures.evidence,
    figures.published_on,
    figures.source,  -- The document; for a worked-out level, that of its newest input. `sources` has them all.
    figures.source_url,
    levels.figure_id,
    figures.hedged,
    figures.words,  -- For a reported level, the statement as it was made, hedge included.
    calendar.weeks,
    calendar.is_long_quarter,
    breaks.reason AS series_break,  -- Why this quarter differs in kind from the one before; null if it does not.
    figures.note,
    levels.sources
FROM levels
JOIN raw.figures AS figures USING (figure_id)
JOIN fiscal_calendar AS calendar ON calendar.vendor = levels.vendor AND calendar.quarter = levels.quarter
LEFT JOIN raw.breaks AS breaks
    ON breaks.vendor = levels.vendor AND breaks.metric = levels.metric AND breaks.quarter = levels.quarter
