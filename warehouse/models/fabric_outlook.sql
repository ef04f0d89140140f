-- Projected buyer spend by fabric, layer and seller: `money_map` carried on from the default quarter.
-- key: scenario, quarter, fabric, layer, seller
SELECT
    cells.scenario,
    cells.quarter,
    cells.fabric,
    cells.layer,  -- As in `money_map`.
    cells.seller,
    figures.value AS mid_usd,
    cells.figure_id,
    figures.low AS low_usd,
    figures.high AS high_usd,
    figures.status
FROM raw.outlook_cells AS cells
JOIN raw.figures AS figures USING (figure_id)
