-- The backtest's mean absolute error, over the quarters that had two or more earlier guides.
-- key: metric
SELECT
    metric,
    count(*) AS quarters,  -- How many quarters are scored.
    count(DISTINCT vendor) AS vendors,  -- How many vendors they are of.
    100 * avg(abs(projected / actual - 1)) AS projected_error_pct,  -- Of the projection.
    100 * avg(abs(guided / actual - 1)) AS guided_error_pct,  -- Of guidance as given.
    100 * avg(abs(trend / actual - 1)) AS trend_error_pct,  -- Of last year's trend, where there is one.
    count(trend) AS trend_quarters  -- How many quarters have a trend.
FROM outlook_backtest
WHERE past_guides >= 2
GROUP BY metric
