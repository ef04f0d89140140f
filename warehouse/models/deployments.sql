-- One row per named cluster and status. Clusters can overlap, so their sizes must not be added.
-- key: operator, cluster, status, date
SELECT
    date,  -- When it ran or was disclosed. A day, a month or a year.
    operator,  -- Who runs the cluster.
    buyer_type,  -- What sort of buyer the operator is. hyperscaler, neocloud, ai_lab, sovereign, public_research, enterprise or vendor.
    cluster,  -- The cluster's name.
    status,  -- Whether it is live or planned.
    accelerators,  -- How many accelerators it has. Null where that is not disclosed.
    accelerator_model,  -- Which accelerator it uses.
    fabric,
    network_vendors,  -- The network's suppliers, joined by +.
    port_speed_gbps,
    source,
    source_url,
    evidence,
    note
FROM raw.deployments
