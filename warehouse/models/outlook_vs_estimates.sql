-- For each line and fiscal period that is estimated or still guided: guidance, our projection, each set of
-- estimates and the actual. The largest gaps come first.
WITH sides AS (
    SELECT
        compared.*,
        coalesce(ours.value, replays.projected) AS projected,
        estimate.value AS estimated,
        actual.value AS reported
    FROM raw.outlook_comparisons AS compared
    LEFT JOIN raw.figures AS ours ON ours.figure_id = compared.projection_id
    LEFT JOIN raw.figures AS estimate ON estimate.figure_id = compared.estimate_id
    LEFT JOIN raw.figures AS actual ON actual.figure_id = compared.actual_id
    LEFT JOIN outlook_backtest AS replays USING (vendor, metric, fiscal_period, currency)
)
SELECT
    vendor,
    metric,
    fiscal_period,
    quarter,
    estimate_set,  -- Whose estimate it is; null where the period has none.
    currency,
    guided,  -- The latest guidance, as an amount.
    projected,  -- Our base scenario. Once a guided quarter is reported, the backtest's projection.
    estimated,  -- That set's latest estimate.
    reported AS actual,  -- Null until it is reported.
    100 * (CASE
        WHEN estimated IS NULL THEN projected / nullif(guided, 0)
        ELSE estimated / nullif(coalesce(reported, projected, guided), 0)
    END - 1) AS gap_pct,  -- The estimate over the actual, or else our projection, or else guidance. With no estimate, our projection over guidance.
    guide_id,  -- The figure_id of the guidance as it was stated.
    projection_id,  -- The projection's figure_id.
    estimate_id,  -- The estimate's figure_id.
    actual_id  -- The figure_id of the actual, once there is one.
FROM sides
ORDER BY estimate_set IS NULL, abs(gap_pct) DESC NULLS LAST, vendor, metric, fiscal_period, estimate_set
