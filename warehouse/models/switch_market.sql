-- Scale-out switches by seller, like for like, as the research firms count them.
-- key: quarter, fabric, seller
SELECT
    quarter,
    fabric,
    seller,
    start_usd,
    low_usd,
    mid_usd,
    high_usd,
    likely_low_usd,
    likely_high_usd,
    100 * mid_usd / nullif(sum(mid_usd) OVER in_quarter, 0) AS share_pct,  -- Of both fabrics' switches.
    100 * mid_usd / nullif(sum(mid_usd) OVER in_fabric, 0) AS fabric_share_pct,  -- Of its own fabric's switches.
    CASE WHEN NOT is_pool THEN rank() OVER by_size END AS rank,  -- Among its fabric's named sellers, by mid; null for a pool.
    status,
    figure_id,
    evidence,  -- How far the seller's base was checked. Its switches are an assumed share of that base.
    is_edited,
    is_tied AND count(*) FILTER (is_tied) OVER in_fabric > 1 AS is_tied,  -- True where a research firm ranks it level with another. Quote the two as tied, whatever `rank` says.
    is_provisional  -- As in `money_map`: true where the seller's base or exchange rate is not firm.
FROM money_map
JOIN (SELECT quarter, fabric, layer, seller, is_tied FROM raw.map_cells) USING (quarter, fabric, layer, seller)
WHERE layer = 'switches'
WINDOW
    in_quarter AS (PARTITION BY quarter),
    in_fabric AS (PARTITION BY quarter, fabric),
    by_size AS (PARTITION BY quarter, fabric, is_pool ORDER BY mid_usd DESC)
