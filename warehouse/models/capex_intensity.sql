-- Buyer spend on networks over the tracked buyers' capex. They are not all the buyers, so it is an index and not
-- a share. Projections are the base scenario's; past its guidance, capex grows at the growth driver.
-- key: quarter
SELECT
    intensity.quarter,
    capex.value AS capex_usd,  -- The buyers' capex, in US dollars.
    intensity.buyers,  -- How many buyers that is.
    network.value AS network_usd,  -- Buyer spend on all fabrics, in US dollars.
    100 * network.value / capex.value AS network_pct,  -- The one over the other.
    intensity.is_projected,  -- True where either is projected.
    intensity.is_complete,  -- False where a tracked buyer has no figure, which overstates the index.
    intensity.guided_buyers,  -- How many of the buyers are projected from their own guidance.
    intensity.capex_id,  -- The capex's figure_id.
    intensity.network_id  -- The buyer spend's figure_id.
FROM raw.capex_intensity AS intensity
JOIN raw.figures AS capex ON capex.figure_id = intensity.capex_id
JOIN raw.figures AS network ON network.figure_id = intensity.network_id
