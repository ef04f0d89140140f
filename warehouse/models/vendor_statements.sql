-- One row per candidate for a vendor figure: winners, losers, guidance, and bridges that were not needed.
SELECT
    candidates.vendor,
    candidates.metric,
    candidates.measure,
    candidates."of",
    candidates.fiscal_period,
    candidates.quarter,
    figures.words,
    candidates.qualifier,
    figures.value,  -- The figure. Money in whole currency units; growth, a multiple included, in percent.
    figures.low,
    figures.high,
    figures.unit,
    candidates.basis,  -- Whether it was reported (printed), stated (spoken) or guidance.
    candidates.origin,  -- filed, override, user, starter, archive (a sum of fetched months) or worked_out.
    candidates.outcome,  -- won, restated (a later one replaced it), rounder, repeated (on weaker evidence), outranked or guidance.
    figures.status,
    figures.evidence,
    figures.published_on,
    figures.source,
    figures.source_url,
    figures.note,
    candidates.ledger_id,  -- The ledger row, for a user's entry.
    candidates.figure_id,
    figures.quote
FROM raw.candidates AS candidates
JOIN raw.figures AS figures USING (figure_id)
