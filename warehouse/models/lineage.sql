-- One row per figure and input. A statement or an assumption has one row, with no input.
-- key: figure_id, position
WITH listed AS (
    SELECT figure_id, formula, string_split(inputs, chr(10)) AS input_ids FROM raw.figures
)
SELECT
    figure_id,
    formula,  -- How the figure follows from its inputs.
    unnest(coalesce(input_ids, [NULL])) AS input_id,  -- The input's figure_id; null at a source.
    unnest(generate_series(1, len(input_ids))) AS position  -- The input's place in the formula, from 1.
FROM listed
