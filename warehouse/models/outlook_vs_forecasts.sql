-- Each research firm's current forecast beside our outlook, only where we count the same market.
-- key: forecast_id
SELECT
    stated.publisher,
    stated.market,
    stated.subject_name,
    stated.measure,  -- revenue, cumulative_revenue, growth_yoy, growth_qoq or share.
    stated.period,
    stated.words,
    stated.published_on,
    theirs.unit,
    theirs.value AS forecast,  -- Their number, in whole units.
    ours.value AS projected,  -- Our base scenario; null for a period that we do not cover.
    ours.low AS projected_low,  -- The low end of our range.
    ours.high AS projected_high,  -- The high end of our range.
    pairs.forecast_id,  -- The forecast's figure_id.
    pairs.ours_id  -- Our count's figure_id.
FROM raw.outlook_forecasts AS pairs
JOIN market_figures AS stated ON stated.figure_id = pairs.forecast_id
JOIN raw.figures AS theirs ON theirs.figure_id = pairs.forecast_id
LEFT JOIN raw.figures AS ours ON ours.figure_id = pairs.ours_id
