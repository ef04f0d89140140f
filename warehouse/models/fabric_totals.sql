-- Buyer spend per calendar quarter and fabric: the direct tier only. A platform counts with its cards and
-- optics, so take market shares from `switch_market`. A fabric with no estimate has null amounts.
-- key: quarter, fabric
SELECT
    totals.quarter,
    totals.fabric,
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,  -- The high end, in US dollars. The lines of one base are held to that base.
    totals.missing_vendors,  -- The fabric's known sellers with no estimate and no pool, as slugs joined by commas; empty if none.
    totals.figure_id,
    figures.status,
    figures.evidence,
    quarters.is_provisional,
    totals.is_complete,  -- True if the catalog lists the fabric's sellers, and none is missing.
    totals.is_partial,  -- True in a later quarter while a seller that the default quarter counts has yet to report.
    totals.assumption_steps,  -- The assumed shares that differ from the quarter before; null if none does.
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd,
    totals.growth_yoy_pct,  -- The mid's growth on the year. Null if one of the two quarters misses a seller that the other counts.
    figures.is_edited
FROM raw.paid_totals AS totals
JOIN raw.paid_quarters AS quarters USING (quarter)
LEFT JOIN raw.figures AS figures ON figures.figure_id = totals.figure_id
