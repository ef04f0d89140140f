-- One row per event in the life of a product, a standard or a company.
-- key: organisation, product, stage, date
SELECT
    date,
    organisation,
    product,
    fabric,
    network,
    layer,
    stage,
    port_speed_gbps,
    capacity_tbps,
    published_on,
    source,
    source_url,
    evidence,
    note,
    promised_stage
FROM raw.milestones
