-- One row per vendor and fiscal quarter: its fiscal and calendar names, its dates and its length.
-- key: vendor, quarter
WITH quarters AS (
    SELECT *, CAST(round((period_end - period_start + 1) / 7) AS INTEGER) AS weeks FROM raw.fiscal_quarters
)
SELECT
    vendor,
    quarter,
    fiscal_period,
    period_start,
    period_end,
    weeks,
    weeks >= 14 AS is_long_quarter,
    weeks_in_year,  -- 52 or 53 where the year ends on a weekday; null where it ends with a month.
    dates_stated  -- False where the end date is predicted from the vendor's calendar.
FROM quarters
