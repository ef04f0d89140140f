-- One row per currency and calendar quarter.
-- key: currency, quarter
SELECT
    currency,
    quarter,
    per_usd,  -- Units of the currency to one US dollar, as the quarter's mean.
    source
FROM raw.exchange_rates
