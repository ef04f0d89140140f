-- Every figure in the warehouse, and every input to one, down to the statements and assumptions.
-- key: figure_id
SELECT
    figure_id,
    label,  -- What the figure is, in words.
    value,
    low,
    high,
    unit,
    status,
    evidence,
    hedged,
    formula,  -- How it follows from its inputs.
    words,
    source,  -- The document; for a result, that of its newest input.
    source_url,
    published_on,
    note,
    quote,
    is_edited,
    likely_low,  -- The 10th percentile, for a figure of the reconciled market.
    likely_high  -- The 90th percentile, for a figure of the reconciled market.
FROM raw.figures
