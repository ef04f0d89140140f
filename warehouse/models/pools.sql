-- The pools in force: the sellers that are not named, and the optics. They are also rows of `assumptions`.
-- key: pool, from_quarter
SELECT
    pool,  -- Which pool: other_sellers or optics.
    "of",  -- The market that it is measured against.
    from_quarter,
    to_quarter,
    low_pct,  -- The lowest share or ratio that is plausible.
    mid_pct,  -- The likeliest share or ratio.
    high_pct,  -- The highest share or ratio that is plausible.
    set_on,
    basis,  -- Whether the pool is anchored (set from a stated figure) or judgement.
    rationale,
    reconcile,
    figure_id
FROM assumptions
WHERE kind = 'pool'
