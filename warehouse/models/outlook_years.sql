-- Each line by calendar year, where all four quarters are known and at least one is projected.
-- key: scenario, year, vendor, metric
SELECT
    years.scenario,
    years.year,
    years.vendor,
    years.metric,
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    years.projected_quarters,
    figures.status,
    years.tier,  -- For a money line, direct or upstream.
    years.figure_id
FROM raw.outlook_years AS years
JOIN raw.figures AS figures USING (figure_id)
