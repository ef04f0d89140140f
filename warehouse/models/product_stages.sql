-- One row per product, standard or deal: the furthest stage on record. A deployment does not show volume,
-- so a product that is in volume stays so when it is deployed.
-- key: product_key
SELECT
    organisation,
    product,
    fabric,
    coalesce(layer, arg_max(layer, latest_on) OVER its_events) AS layer,
    coalesce(port_speed_gbps, arg_max(port_speed_gbps, latest_on) OVER its_events) AS port_speed_gbps,
    capacity_tbps,
    stage,  -- Its furthest stage; expected where only a promise is on record.
    date,  -- When it first reached that stage, or the latest date promised, as far as it is known.
    latest_on,
    published_on,
    source,
    source_url,
    evidence,
    note,
    product_key
FROM milestone_timeline
WINDOW its_events AS (PARTITION BY product_key)
QUALIFY row_number() OVER (
    PARTITION BY product_key
    ORDER BY
        list_position(['acquired', 'spec_released', 'volume', 'deployed', 'shipping', 'sampling', 'announced', 'expected'], stage),
        CASE WHEN stage = 'expected' THEN published_on END DESC,
        latest_on
) = 1
