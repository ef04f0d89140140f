-- One row per calendar quarter, vendor and line: a disclosed base × an assumed share, or the line as printed.
-- The direct tier is reconciled with the published statements, and includes the two pools.
-- Never add the two tiers: an upstream line is inside a direct seller's product.
-- key: quarter, vendor, line
SELECT
    lines.quarter,
    lines.vendor,
    lines.line,
    lines.fabric,
    lines.network,
    lines.layer,
    lines.tier,
    CASE WHEN lines.per_usd IS NOT NULL THEN figures.low END AS low_usd,
    CASE WHEN lines.per_usd IS NOT NULL THEN figures.value END AS mid_usd,
    CASE WHEN lines.per_usd IS NOT NULL THEN figures.high END AS high_usd,
    figures.status,
    figures.evidence,  -- How far its base was checked. Unless the line is printed, the share of that base is assumed.
    lines.figure_id,
    lines.currency,  -- The currency in which the vendor reports.
    lines.per_usd IS NULL AS is_unconverted,  -- True where the quarter has no exchange rate, nor any before it; the figure is then in `currency`.
    quarters.is_provisional,
    figures.source,  -- The document behind the base, or behind the printed line.
    figures.source_url,
    figures.published_on,
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd,
    figures.is_edited,
    lines.is_pool,
    lines.weakness,  -- Why the line is provisional, in words; null if it is not.
    lines.is_late  -- True where its base is not yet reported, and a projection or the last figure stands in.
FROM raw.paid_lines AS lines
JOIN raw.figures AS figures USING (figure_id)
JOIN raw.paid_quarters AS quarters USING (quarter)
