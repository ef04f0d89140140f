-- One row per watch rule: what would change the view, and how near it is. `watch_evidence` has the reasons.
-- key: rule
SELECT
    rule,
    title,  -- What would have happened if the rule were met.
    state,  -- met (enough conditions are), watch (some are, or may be), not_met or no_data.
    conditions_met,  -- How many of its conditions are met.
    conditions_needed,  -- How many must be met.
    conditions,  -- How many it has.
    why,  -- Why it matters.
    position  -- Its place in the list.
FROM raw.watch_rules
ORDER BY position
