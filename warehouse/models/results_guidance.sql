-- One row per piece of guidance that came with a report, against the guidance that stood before it.
-- key: vendor, report, position
SELECT
    revisions.vendor,
    revisions.report,  -- The fiscal quarter with whose results it was given.
    revisions.metric,
    revisions.measure,
    revisions."of",
    revisions.fiscal_period,
    revisions.move,  -- raised, cut, kept (within 0.5%), new, or reworded (in terms that cannot be compared).
    stated.words,
    earlier.words AS words_before,  -- The earlier guidance as it was given; null if there was none.
    revisions.guided,  -- As an amount, in whole currency units. Null for a share, or growth on an unknown base.
    revisions.guided_before,  -- The earlier guidance as an amount.
    revisions.change_pct,  -- guided ÷ guided_before − 1.
    revisions.growth_yoy_pct,  -- The growth that it implies on the same period a year before, once that is known.
    revisions.currency,
    revisions.position,  -- Its place in the report: the nearest period first.
    revisions.figure_id,
    revisions.before_id  -- The earlier guidance's figure_id.
FROM raw.results_guidance AS revisions
JOIN raw.figures AS stated USING (figure_id)
LEFT JOIN raw.figures AS earlier ON earlier.figure_id = revisions.before_id
