-- Each assumed share behind buyer spend, per quarter: where it started, and where the statements moved it.
-- key: quarter, kind, vendor, line
SELECT
    quarter,
    kind,  -- line (its share of its base), switches (their share of the line) or pool.
    vendor,
    line,
    start_pct,  -- The assumed mid.
    reconciled_pct,  -- The same share in the reconciled market; null where what it is a share of is zero.
    hold,  -- free (reconciled), typed (your edit, which stands) or fixed (it has no range, or nothing to share).
    assumption_id  -- The assumption's figure. For a line or a pool, it joins to `assumptions.figure_id`.
FROM raw.reconciled_shares
