-- One row per watch rule and condition: what the record says, and where.
-- key: rule, condition
SELECT
    found.rule,
    found.condition,  -- The condition's slug.
    found.text,  -- What must be so.
    found.state,  -- met, not_met, unclear (the range allows either) or no_data.
    found.finding,  -- What the record says, in words.
    found.reads,  -- signal, figure, market, milestone or deployment.
    found.source,
    found.source_url,
    found.published_on,
    found.evidence,
    found.figure_id,
    found.previous_figure_id,  -- For rising and falling, the figure that it was compared with.
    found.position  -- Its place in the rule.
FROM raw.watch_evidence AS found
JOIN raw.watch_rules AS rules USING (rule)
ORDER BY rules.position, found.position
