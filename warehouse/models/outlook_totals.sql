-- Projected buyer spend: in all and by fabric for each quarter and calendar year, and by seller for each year.
-- key: scenario, period, cut, part
SELECT
    totals.scenario,
    totals.period,  -- A calendar quarter or year, as 2027Q1 or 2027.
    totals.cut,  -- all, fabric or seller.
    totals.part,  -- The fabric or the seller, or all.
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    totals.projected_quarters,
    figures.status,
    totals.figure_id
FROM raw.outlook_totals AS totals
JOIN raw.figures AS figures USING (figure_id)
