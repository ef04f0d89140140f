"""Queries to start from, by title."""

EXAMPLES = {
    "Who gets paid": """\
SELECT quarter, vendor, line, fabric, low_usd, mid_usd, high_usd, status, figure_id
FROM who_gets_paid
WHERE tier = 'direct'
ORDER BY quarter DESC, mid_usd DESC""",
    "Arista's deferred revenue": """\
SELECT quarter, revenue, deferred_revenue, deferred_revenue_coverage_quarters, billings
FROM vendor_metrics
WHERE vendor = 'arista'
ORDER BY quarter DESC""",
    "Ethernet's share": """\
SELECT publisher, market, period, words, low_pct, high_pct, evidence, figure_id
FROM fabric_shares
WHERE fabric = 'ethernet'
ORDER BY last_quarter DESC""",
    "Fastest growth": """\
SELECT vendor, quarter, revenue_growth_yoy_pct, status, evidence
FROM vendor_metrics
WHERE revenue_growth_yoy_pct IS NOT NULL
QUALIFY quarter = max(quarter) OVER (PARTITION BY vendor)
ORDER BY revenue_growth_yoy_pct DESC""",
    "Unverified levels": """\
SELECT vendor, metric, quarter, value, currency, source, figure_id
FROM vendor_quarterly
WHERE evidence = 'unverified'
ORDER BY quarter DESC, vendor""",
}
