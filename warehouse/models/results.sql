-- One row per vendor, fiscal period and key line: what was reported, against guidance and the year before.
-- A line that was guided for a whole year has a row for that year too.
-- key: vendor, fiscal_period, metric
SELECT
    results.vendor,
    results.fiscal_period,
    results.metric,
    actual.value AS actual,  -- What was reported or follows from it, in whole currency units.
    results.guided,  -- The last guidance, as an amount; for a range, its middle. Null if there was none.
    results.vs_guidance_pct,  -- actual ÷ guided − 1.
    growth.value AS growth_yoy_pct,  -- Against the same period a year before. Null if that is unknown or not comparable.
    results.figure_id,
    results.verdict,  -- beat, miss, in_line (inside the guided range, or within 0.5%) or unclear (the actual's own range spans the guidance).
    replays.projected,  -- Our projection on the eve of the results, as in `outlook_backtest`.
    actual.unit AS currency,
    actual.status,
    actual.evidence,
    results.report,  -- The fiscal quarter whose results these are.
    results.quarter,
    results.reported_on,  -- When the report's first figure was published; null if none is dated near it.
    results.position,  -- The line's place in its report.
    results.guide_id,  -- The guidance's figure_id.
    results.growth_id  -- The growth rate's figure_id.
FROM raw.results AS results
JOIN raw.figures AS actual USING (figure_id)
LEFT JOIN raw.figures AS growth ON growth.figure_id = results.growth_id
LEFT JOIN outlook_backtest AS replays USING (vendor, metric, fiscal_period)
