-- Buyer spend per calendar quarter and fabric: the direct tier only. It is not a market size or a market
-- share, because the sellers in missing_vendors are left out. A fabric with no estimate has null amounts.
-- key: quarter, fabric
SELECT
    totals.quarter,
    totals.fabric,
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,  -- The high end, in US dollars. The lines of one base are held to that base.
    totals.missing_vendors,  -- The fabric's known sellers with no estimate, as slugs joined by commas; empty if none.
    totals.figure_id,
    figures.status,
    figures.evidence,
    quarters.is_provisional,
    totals.is_complete,  -- True if the catalog lists the fabric's sellers, and none is missing.
    totals.is_partial,  -- True in a later quarter while a seller that the default quarter counts has yet to report.
    totals.assumption_steps  -- The assumed shares that differ from the quarter before; null if none does.
FROM raw.paid_totals AS totals
JOIN raw.paid_quarters AS quarters USING (quarter)
LEFT JOIN raw.figures AS figures ON figures.figure_id = totals.figure_id
