-- One row per product: the months from its first public event to volume, as a range because dates are
-- partly known. Where no volume date is held, a deployment stands in. With neither, the months are null:
-- the record is silent, which does not show that the product is late. Standards and deals are left out.
-- key: organisation, product
WITH events AS (
    SELECT * FROM milestone_timeline WHERE coalesce(layer, '') NOT IN ('standard', 'company')
),
starts AS (
    SELECT * FROM events
    WHERE stage IN ('announced', 'sampling', 'shipping')
    QUALIFY row_number() OVER (PARTITION BY product_key ORDER BY latest_on, stage) = 1
),
ends AS (
    SELECT * FROM events
    WHERE stage IN ('volume', 'deployed')
    QUALIFY row_number() OVER (PARTITION BY product_key ORDER BY stage = 'deployed', latest_on) = 1
),
spans AS (
    SELECT
        starts.*,
        ends.stage AS end_stage,
        ends.date AS end_date,
        ends.source AS end_source,
        ends.source_url AS end_source_url,
        ends.evidence AS end_evidence,
        (ends.earliest_on - starts.latest_on) / 30.4375 AS fewest,
        (ends.latest_on - starts.earliest_on) / 30.4375 AS most
    FROM starts
    LEFT JOIN ends ON ends.product_key = starts.product_key AND ends.latest_on >= starts.earliest_on
)
SELECT
    organisation,  -- Whose product it is.
    product,  -- The product.
    fabric,
    layer,
    port_speed_gbps,
    stage AS start_stage,  -- Its first event: announced, sampling or shipping.
    date AS start_date,  -- That event's date, as far as it is known.
    end_stage,  -- volume, or deployed where no volume date is held; null with neither.
    end_date,  -- That event's date, as far as it is known.
    round(CASE WHEN fewest < 0 THEN 0 ELSE fewest END, 1) AS low_months,  -- The shortest time that the two dates allow.
    round(most, 1) AS high_months,  -- The longest time that the two dates allow.
    CASE
        WHEN 'unverified' IN (evidence, end_evidence) THEN 'unverified'
        WHEN 'secondary' IN (evidence, end_evidence) THEN 'secondary'
        ELSE evidence
    END AS evidence,
    source AS start_source,  -- The document for the first event.
    source_url AS start_source_url,  -- Its address, if one is known.
    end_source,  -- The document for the last event.
    end_source_url,  -- Its address, if one is known.
    capacity_tbps
FROM spans
