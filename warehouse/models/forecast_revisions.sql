-- One row per published forecast, with the version before it and the outcome that the publisher later gave.
-- key: figure_id
WITH statements AS (
    SELECT market_figures.*, figures.value AS amount, figures.unit AS amount_unit
    FROM market_figures
    JOIN raw.figures AS figures USING (figure_id)
),
forecasts AS (
    SELECT
        *,
        row_number() OVER versions AS revision,
        lag(figure_id) OVER versions AS previous_figure_id,
        lag(amount) OVER versions AS previous_amount,
        lag(amount_unit) OVER versions AS previous_unit
    FROM statements
    WHERE is_forecast
    WINDOW versions AS (
        PARTITION BY publisher, market, subject, measure, period
        ORDER BY published_on NULLS FIRST, is_current, figure_id
    )
),
outcomes AS (
    SELECT publisher, market, subject, measure, period, figure_id AS outcome_figure_id
    FROM statements
    WHERE is_current AND NOT is_forecast
)
SELECT
    publisher,
    market,  -- The market as that publisher defines it; see `names`.
    subject,  -- total, a vendor, a fabric or a speed.
    subject_name,
    measure,  -- What was forecast, such as revenue or cumulative_revenue.
    period,  -- The calendar period that the forecast is for.
    revision,  -- 1 for the first version held; one with no date counts as the earliest.
    published_on,
    words,
    CASE
        WHEN amount_unit <> previous_unit THEN NULL
        WHEN amount > previous_amount THEN 'raised'
        WHEN amount < previous_amount THEN 'cut'
        WHEN amount = previous_amount THEN 'held'
    END AS direction,  -- raised, cut or held: the stated number against the version before.
    is_current,
    evidence,
    source,
    source_url,
    figure_id,
    previous_figure_id,  -- The version before; null for the first.
    outcome_figure_id,  -- What the publisher later reported for the period; null until it does.
    note,
    quote
FROM forecasts
LEFT JOIN outcomes USING (publisher, market, subject, measure, period)
