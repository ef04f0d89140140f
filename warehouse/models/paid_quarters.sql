-- One row per calendar quarter that has an estimate, with buyer spend over all fabrics.
-- key: quarter
SELECT
    quarters.quarter,
    quarters.is_default,  -- True for the latest quarter in which sellers with four-fifths of the money have reported.
    quarters.is_provisional,  -- True for the quarters after that one.
    quarters.weak_bases,  -- The direct sellers' provisional parts, in words: late, missing, hedged or estimated bases, and older exchange rates.
    quarters.missing_upstream,  -- Upstream vendors with an allocation but no base, as slugs joined by commas.
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    quarters.figure_id,
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd,
    quarters.reported_pct,  -- The part of the named sellers' money whose bases are reported, hedged or not.
    quarters.missing_sellers,  -- Direct sellers with an allocation but no base, as slugs joined by commas.
    quarters.is_comparable  -- False if this quarter or the default one misses a seller that the other counts.
FROM raw.paid_quarters AS quarters
LEFT JOIN raw.figures AS figures USING (figure_id)
