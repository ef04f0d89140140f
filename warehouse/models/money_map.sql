-- Buyer spend by fabric, layer and seller, reconciled with the published statements. A quarter's mids add up to
-- its buyer spend, and no dollar is counted twice. The ranges do not add up.
-- key: quarter, fabric, layer, seller
SELECT
    cells.quarter,
    cells.fabric,
    cells.layer,  -- switches, cards_and_optics (inside a platform), optics (bought directly), scale_up or other.
    cells.seller,
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd,
    figures.status,
    cells.figure_id,
    cells.start_usd,
    figures.evidence,  -- How far its base was checked. The share of that base is assumed.
    figures.is_edited,
    cells.is_pool,
    cells.is_provisional  -- True where the seller's base is late, hedged or estimated, or its exchange rate is an older one.
FROM raw.map_cells AS cells
JOIN raw.figures AS figures USING (figure_id)
