-- Each guided quarter that has been reported, projected again from only what was public before its results.
-- key: vendor, metric, quarter
SELECT
    replays.vendor,
    replays.metric,
    replays.quarter,
    actual.value AS actual,  -- What was reported, in whole currency units.
    replays.projected,  -- The guidance × the usual beat, as both were known then.
    replays.guided,  -- The guidance as given; for a range, its middle.
    replays.trend,  -- The quarter before, grown at the average rate of the year up to it. Null if unknown then.
    replays.past_guides,  -- How many earlier guided quarters were known. With fewer than two, no beat is applied.
    replays.fiscal_period,
    actual.unit AS currency,
    replays.known_on,  -- The eve of the results. Nothing published after it is used.
    replays.actual_id,  -- The actual's figure_id.
    replays.guide_id  -- The figure_id of the guidance that was known then.
FROM raw.outlook_backtest AS replays
JOIN raw.figures AS actual ON actual.figure_id = replays.actual_id
