-- Each line's projected quarters, in three scenarios. None is an actual. A money line is as the mix leaves it, so
-- the direct ones add up to `fabric_outlook`. Any other line ends where its guidance does.
-- key: scenario, quarter, vendor, metric
SELECT
    lines.scenario,
    lines.quarter,
    lines.vendor,  -- The vendor, or the pool other_sellers or optics_makers.
    lines.metric,
    figures.low AS low_usd,  -- The low scenario, widened for a money line by the range of today's estimate.
    figures.value AS mid_usd,
    figures.high AS high_usd,  -- The high scenario, widened likewise. The range is the same in each scenario.
    lines.method,  -- The rule: guided_quarter, guided_year, share_of_parent or driver.
    lines.figure_id,
    figures.status,
    lines.fiscal_period,
    lines.fabric,  -- A money line's fabric; null for any other line.
    lines.tier,  -- Whether a money line is direct or upstream; null for any other line.
    lines.is_stale,  -- True where the year's guidance implies a fall, and so is likely to be stale.
    lines.guide_id  -- The figure_id of the guidance behind the first two rules.
FROM raw.outlook_lines AS lines
JOIN raw.figures AS figures USING (figure_id)
