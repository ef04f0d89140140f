-- One row per statement that a research firm published. A restated figure keeps every version.
-- key: figure_id
WITH statements AS (
    SELECT * FROM raw.market_statements POSITIONAL JOIN raw.market_readings
)
SELECT
    statements.publisher,
    statements.market,
    statements.subject,  -- Whom or what it is about. total, a vendor, a fabric or a speed. Vendors joined by + are one combined figure.
    statements.measure,  -- What kind of number it is. revenue, cumulative_revenue, growth_yoy, growth_qoq, share, port_share, rank or ports.
    statements.period,  -- A calendar period: 2026Q2, 2026H2, 2026, 2025Q1-2025Q3 or 2026-2030.
    statements.qualifier,
    statements.value,  -- The stated number. It is in `unit`; for a range, its lower end.
    statements.value_high,
    statements.unit,  -- The unit as stated. usd_billion, percent, multiple, rank, million_ports and so on.
    statements.is_forecast,  -- Whether it was a forecast when it was published.
    statements.published_on,
    statements.source,
    statements.source_url,
    statements.evidence,
    statements.note,
    statements.low,  -- The lowest value that the words allow, in `unit`.
    statements.high,  -- The highest value that the words allow, in `unit`.
    statements.figure_id,
    figures.words,
    statements.is_current,
    statements.subject_name,
    (statements.first_quarter // 4) || 'Q' || (statements.first_quarter % 4 + 1) AS first_quarter,
    (statements.last_quarter // 4) || 'Q' || (statements.last_quarter % 4 + 1) AS last_quarter,
    statements.quote
FROM statements
JOIN raw.figures AS figures USING (figure_id)
