-- One row per vendor, fiscal quarter and column of vendor_metrics, with its range.
-- key: vendor, quarter, name
SELECT
    metrics.vendor,
    metrics.quarter,
    metrics.name,  -- The column of vendor_metrics.
    figures.value,
    figures.low,
    figures.high,
    figures.status,
    figures.evidence,
    metrics.figure_id,
    figures.unit,
    metrics.sources
FROM raw.metrics AS metrics
JOIN raw.figures AS figures USING (figure_id)
