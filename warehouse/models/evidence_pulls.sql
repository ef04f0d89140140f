-- How far each statement moved each row of `money_map` from its start. Pulls under 0.5% of the row are left out.
-- key: quarter, fabric, layer, seller, figure_id
SELECT
    quarter,
    fabric,
    layer,  -- The layer of `money_map`.
    seller,
    pull_usd,  -- The move that the solver's multipliers put down to this statement, in US dollars.
    words,  -- The statement that pulled it, and whose it is.
    statement_id AS figure_id  -- The statement; joins to `evidence_fit`.
FROM raw.evidence_pulls
