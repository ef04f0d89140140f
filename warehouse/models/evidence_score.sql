-- The reconciliation's score, in one row. Agreeing with a fitted statement proves nothing: hold_left_out is the test.
-- key: statements
SELECT
    count(*) AS statements,  -- How many bear on the market.
    count(*) FILTER (holds_at_start) AS hold_at_start,  -- How many the assumed shares alone satisfy.
    count(*) FILTER (outcome <> 'set_aside') AS hold_reconciled,  -- How many the reconciled market satisfies.
    count(*) FILTER (holds_left_out) AS hold_left_out  -- How many still hold when each is left out in turn.
FROM raw.evidence_fit
