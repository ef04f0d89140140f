-- All sellers' scale-out switches, by fabric and for both together.
-- key: quarter, fabric
SELECT
    totals.quarter,
    totals.fabric,  -- A fabric, or all for both together.
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd,
    100 * figures.value / nullif(max(figures.value) OVER in_quarter, 0) AS share_pct,  -- The fabric's share of all scale-out switches.
    100 * (figures.value / nullif(earlier.value, 0) - 1) AS growth_yoy_pct,  -- The growth of the switches' mid on the year. Null if one of the two quarters misses a seller that the other counts.
    figures.status,
    totals.figure_id,
    figures.evidence,  -- How far the bases were checked. The shares of them are assumed.
    figures.is_edited
FROM raw.switch_totals AS totals
JOIN raw.figures AS figures USING (figure_id)
LEFT JOIN raw.switch_totals AS before
    ON totals.has_year_before AND before.fabric = totals.fabric AND before.quarter = (substr(totals.quarter, 1, 4)::INT - 1) || substr(totals.quarter, 5)
LEFT JOIN raw.figures AS earlier ON earlier.figure_id = before.figure_id
WINDOW in_quarter AS (PARTITION BY totals.quarter)
