-- One row per seller, quarter and level or derived figure: as reported, and as if every quarter had 13 weeks.
-- To compare network revenue across sellers, whatever each calls it, take the rows whose network_line is 1.
WITH points AS (
    SELECT vendor, metric AS name, quarter, value, low, high, currency AS unit, status, evidence, sources, figure_id
    FROM vendor_quarterly
    UNION ALL
    SELECT vendor, name, quarter, value, low, high, unit, status, evidence, sources, figure_id
    FROM derived_figures
    WHERE name NOT IN (SELECT metric FROM raw.metric_kinds)
),
lengths AS (
    SELECT
        *,
        4 * CAST(left(quarter, 4) AS INTEGER) + CAST(right(quarter, 1) AS INTEGER) AS place,
        CASE WHEN is_long_quarter THEN 13 / weeks ELSE 1 END AS kept
    FROM fiscal_calendar
),
scaled AS (
    SELECT
        points.*,
        own.fiscal_period,
        own.period_end,
        own.weeks,
        CASE
            WHEN kinds.kind = 'flow' OR name = 'billings' THEN own.kept
            WHEN name LIKE '%growth_yoy_pct' THEN own.kept / coalesce(year_before.kept, 1)
            WHEN name LIKE '%growth_qoq_pct' THEN own.kept / coalesce(quarter_before.kept, 1)
            WHEN unit = 'quarters' THEN 1 / own.kept
            ELSE 1
        END AS factor,
        -- A growth rate is scaled as 100 + the rate.
        CASE WHEN unit = 'percent' THEN 100 * (factor - 1) ELSE 0 END AS shift
    FROM points
    JOIN lengths AS own USING (vendor, quarter)
    LEFT JOIN lengths AS year_before ON year_before.vendor = own.vendor AND year_before.place = own.place - 4
    LEFT JOIN lengths AS quarter_before ON quarter_before.vendor = own.vendor AND quarter_before.place = own.place - 1
    LEFT JOIN raw.metric_kinds AS kinds ON kinds.metric = points.name
)
SELECT
    scaled.vendor,
    name,  -- A metric, or a column of vendor_metrics.
    quarter,
    fiscal_period,
    period_end,
    weeks,
    lines.position AS network_line,  -- Its place among the vendor's network lines; null if it is not one.
    value,
    low,
    high,
    unit,
    factor <> 1 AS has_extra_week,  -- Whether a long quarter bears on it, so that the next three columns differ.
    value * factor + shift AS value_at_13_weeks,  -- The figure with each long quarter's sales × 13 ÷ its weeks.
    low * factor + shift AS low_at_13_weeks,  -- The low end, likewise.
    high * factor + shift AS high_at_13_weeks,  -- The high end, likewise.
    status,
    evidence,
    sources,
    figure_id
FROM scaled
LEFT JOIN raw.network_lines AS lines ON lines.vendor = scaled.vendor AND lines.metric = scaled.name
WHERE scaled.vendor IN (SELECT slug FROM names WHERE section = 'vendor')
