-- One row per set of estimates, vendor, metric and fiscal period: the latest version. None is used as an actual.
-- key: estimate_set, vendor, metric, fiscal_period
SELECT
    estimate_set,
    made_on,
    vendor,
    metric,
    fiscal_period,
    value,
    currency,
    figure_id
FROM estimate_versions
WHERE is_current
