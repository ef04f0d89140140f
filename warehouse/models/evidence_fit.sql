-- Each statement that bears on the market, beside our figure for the same thing.
-- key: figure_id
SELECT
    figure_id,
    words,  -- What was stated, about what, and by whom.
    low,  -- The least that it allows, in `unit`; null for a ceiling.
    high,  -- The most that it allows, in `unit`.
    start_value,  -- Our figure from the assumed shares alone.
    model_value,  -- Our figure, reconciled.
    left_out_value,  -- Our figure, reconciled with every statement but this one.
    outcome,  -- agrees (it holds, and moves nothing), binds (it moved the market) or set_aside.
    unit,
    kind,  -- vendor, split (an outsider's, of a vendor's line), market, rank or ceiling.
    period,  -- The calendar period that it covers.
    quarter,
    holds_at_start,  -- Whether the assumed shares alone satisfy it.
    holds_left_out,  -- Whether it still holds when it is left out.
    CASE
        WHEN holds_left_out THEN 0
        ELSE left_out_value - least(greatest(left_out_value, low), high)
    END AS left_out_miss,  -- How far left_out_value lies outside its range, in `unit`. A rank can miss by under a place.
    reason,  -- Why it was set aside, naming what it conflicts with.
    is_broken_by_edit,  -- True where it could hold, but for an edit that stands as typed.
    likely_low,  -- The 10th percentile of our figure over the reconciliation's draws; null for a rank.
    likely_high  -- The 90th percentile.
FROM raw.evidence_fit
