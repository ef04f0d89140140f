-- Each line by calendar year, where all four quarters are known and at least one is projected.
-- key: scenario, year, vendor, metric
SELECT
    years.scenario,
    years.year,
    years.vendor,  -- The vendor, or the pool other_sellers or optics_makers.
    years.metric,
    figures.low AS low_usd,
    figures.value AS mid_usd,  -- The projection in this scenario, in US dollars.
    figures.high AS high_usd,
    years.projected_quarters,  -- How many of its quarters are projected.
    figures.status,  -- Always projected.
    years.tier,  -- Whether a money line is direct or upstream; null for any other line.
    years.figure_id
FROM raw.outlook_years AS years
JOIN raw.figures AS figures USING (figure_id)
