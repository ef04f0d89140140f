-- One row per publisher, market, period and fabric: its share of revenue. Where two fabrics are the whole
-- market, a share stated for one gives the other's, with the status derived. Periods can overlap.
-- key: publisher, market, period, fabric
SELECT
    shares.publisher,
    shares.market,
    shares.period,  -- A calendar period: 2026Q2, 2026H2, 2026 or 2025Q1-2025Q3.
    shares.fabric,
    figures.value AS share_pct,  -- The stated number, or 100 less it. Read it with its range.
    figures.low AS low_pct,  -- The lowest share that the words allow.
    figures.high AS high_pct,  -- The highest share that the words allow.
    figures.words,
    figures.status,
    figures.evidence,
    figures.published_on,
    figures.source,
    figures.source_url,
    figures.figure_id,
    (shares.first_quarter // 4) || 'Q' || (shares.first_quarter % 4 + 1) AS first_quarter,
    (shares.last_quarter // 4) || 'Q' || (shares.last_quarter % 4 + 1) AS last_quarter,
    figures.note,
    figures.quote,
    coalesce(own.model_value, 100 - other.model_value) AS model_share_pct,  -- Our reconciled share; null outside our market's scope and quarters.
    coalesce(own.likely_low, 100 - other.likely_high) AS model_low_pct,  -- The low end of its likely range.
    coalesce(own.likely_high, 100 - other.likely_low) AS model_high_pct  -- The high end.
FROM raw.fabric_shares AS shares
JOIN raw.figures AS figures USING (figure_id)
LEFT JOIN raw.evidence_fit AS own ON own.figure_id = shares.figure_id AND own.unit = 'percent'
-- The other fabric's stated share is a derived one's only input.
LEFT JOIN raw.evidence_fit AS other ON other.figure_id = figures.inputs AND other.unit = 'percent'
