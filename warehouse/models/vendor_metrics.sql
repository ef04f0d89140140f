-- One row per vendor and fiscal quarter. Null means unknown; derived_figures has each cell's range.
-- key: vendor, quarter
WITH cells AS (
    SELECT metrics.*, figures.value, figures.status, figures.evidence
    FROM raw.metrics AS metrics
    JOIN raw.figures AS figures USING (figure_id)
)
SELECT
    vendor,
    quarter,
    period_end,
    currency,
    max(value) FILTER (name = 'revenue') AS revenue,  -- Total revenue.
    max(value) FILTER (name = 'revenue_growth_yoy_pct') AS revenue_growth_yoy_pct,  -- Revenue against the same quarter a year before.
    max(value) FILTER (name = 'revenue_growth_qoq_pct') AS revenue_growth_qoq_pct,  -- Revenue against the quarter before.
    max(value) FILTER (name = 'product_revenue_growth_yoy_pct') AS product_revenue_growth_yoy_pct,  -- Product revenue against a year before.
    max(value) FILTER (name = 'gross_margin_pct') AS gross_margin_pct,  -- Gross profit ÷ revenue.
    max(value) FILTER (name = 'networking_share_of_data_center_pct') AS networking_share_of_data_center_pct,  -- Networking ÷ data center revenue.
    max(value) FILTER (name = 'deferred_revenue') AS deferred_revenue,  -- Current and non-current together.
    max(value) FILTER (name = 'deferred_revenue_coverage_quarters') AS deferred_revenue_coverage_quarters,  -- Deferred revenue ÷ the quarter's revenue.
    max(value) FILTER (name = 'deferred_revenue_change_qoq') AS deferred_revenue_change_qoq,  -- Its change on the quarter.
    max(value) FILTER (name = 'deferred_revenue_change_ytd') AS deferred_revenue_change_ytd,  -- Its change since the last fiscal year end.
    max(value) FILTER (name = 'billings') AS billings,  -- Revenue + the change in deferred revenue.
    max(value) FILTER (name = 'inventory') AS inventory,  -- Inventory at the quarter's end.
    max(value) FILTER (name = 'inventory_growth_ytd_pct') AS inventory_growth_ytd_pct,  -- Inventory against the last fiscal year end.
    max(value) FILTER (name = 'inventory_days') AS inventory_days,  -- Inventory ÷ the quarter's cost of sales × its days.
    max(value) FILTER (name = 'purchase_commitments') AS purchase_commitments,  -- Orders placed with suppliers and not yet delivered.
    arg_max(status, list_position(['reported', 'derived', 'bridged', 'estimated'], status))
        AS status,  -- The weakest status in the row.
    arg_max(evidence, list_position(['filed', 'primary', 'secondary', 'unverified'], evidence))
        AS evidence,  -- The weakest evidence in the row.
    fiscal_period,
    is_long_quarter
FROM cells
JOIN fiscal_calendar USING (vendor, quarter)
GROUP BY vendor, quarter, period_end, currency, fiscal_period, is_long_quarter
