-- One row per milestone, with the first and the last day that its partly known date can mean.
-- key: organisation, product, stage, date
WITH parts AS (
    SELECT
        *,
        CAST(left(date, 4) AS INTEGER) AS year,
        CASE substr(date, 5, 1) WHEN '-' THEN 1 WHEN 'Q' THEN 3 WHEN 'H' THEN 6 ELSE 12 END AS months,
        coalesce(TRY_CAST(substr(date, 6, 2) AS INTEGER), 1) AS place,
        CASE WHEN length(date) = 10 THEN TRY_CAST(date AS DATE) END AS day
    FROM milestones
    JOIN raw.products USING (organisation, product)
),
periods AS (
    SELECT *, make_date(year, (place - 1) * months + 1, 1) AS opens, last_day(make_date(year, place * months, 1)) AS closes
    FROM parts
)
SELECT
    date,
    coalesce(day, opens) AS earliest_on,  -- The first day that the date can mean.
    coalesce(day, closes) AS latest_on,
    organisation,
    product,
    product_key,
    fabric,
    network,
    layer,
    stage,
    port_speed_gbps,
    coalesce(capacity_tbps, arg_max(capacity_tbps, closes) OVER (PARTITION BY product_key))
        AS capacity_tbps,  -- Switching capacity one way, in terabits a second; the product's, where the event gives none.
    published_on,
    source,
    source_url,
    evidence,
    note,
    promised_stage
FROM periods
