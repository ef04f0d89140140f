-- Projected buyer spend by fabric, layer and seller: `money_map` carried on from the default quarter.
-- key: scenario, quarter, fabric, layer, seller
SELECT
    cells.scenario,
    cells.quarter,
    cells.fabric,
    cells.layer,  -- switches, cards_and_optics (inside a platform), optics (bought directly), scale_up or other.
    cells.seller,
    figures.value AS mid_usd,  -- The projection in this scenario, in US dollars.
    cells.figure_id,
    figures.low AS low_usd,
    figures.high AS high_usd,
    figures.status  -- Always projected.
FROM raw.outlook_cells AS cells
JOIN raw.figures AS figures USING (figure_id)
