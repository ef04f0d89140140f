-- One row per piece of guidance, beside what followed. Guidance is never used as an actual.
SELECT
    guidance.vendor,
    guidance.metric,
    guidance.measure,
    guidance."of",
    guidance.fiscal_period,
    guidance.quarter,
    guided.words,
    guided.value,
    guided.low,
    guided.high,
    guided.unit,
    guided.evidence,
    guided.published_on,
    guided.source,
    guided.source_url,
    guidance.figure_id,
    actual.value AS actual,  -- What followed; null until it is known.
    guidance.verdict AS result,  -- above, within or below the stated number or range, whatever its hedge; null until the actual is known.
    actual.figure_id AS actual_figure_id,  -- The actual's figure_id.
    guidance.is_current_guidance AS is_current,  -- Whether it is the latest for its line and period. Undated guidance yields to dated.
    guided.quote
FROM raw.candidates AS guidance
JOIN raw.figures AS guided USING (figure_id)
LEFT JOIN raw.figures AS actual ON actual.figure_id = guidance.actual_id AND actual.unit = guided.unit
WHERE guidance.outcome = 'guidance'
