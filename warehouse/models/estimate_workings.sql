-- The arithmetic of each row's start in `who_gets_paid`. Unless the line is printed or a pool, start_usd is
-- greatest(base_mid − printed_mid, 0) × least(mid_pct × fit, 100) ÷ 100 ÷ per_usd. Its low takes base_low,
-- printed_high and low_pct, and its high the opposite ends.
-- key: quarter, vendor, line
SELECT
    lines.quarter,
    lines.vendor,
    lines.line,
    lines.is_printed,  -- True where a level printed for the line replaces its estimate.
    lines.base,  -- The metric that the line is a share of; for a pool, the market.
    bases.low AS base_low,  -- The base's low end, in base_currency.
    bases.value AS base_mid,  -- The base, in base_currency; null for a pool, and if a printed line has none.
    bases.high AS base_high,  -- The base's high end, in base_currency.
    bases.unit AS base_currency,  -- ISO code of the base and of the printed lines taken off it.
    bases.status AS base_status,  -- The base's status; estimated where an assumption fills it in.
    lines.printed_low,  -- The low end of printed_mid.
    lines.printed_mid,  -- The sum of the base's printed lines, which comes off it first.
    lines.printed_high,  -- The high end of printed_mid.
    shares.low AS low_pct,  -- The assumed share's low end.
    shares.value AS mid_pct,  -- The assumed share of the base.
    shares.high AS high_pct,  -- The assumed share's high end.
    lines.fit,  -- Scales the shares to what the printed lines leave; 1 where none is printed.
    lines.per_usd,  -- Units of the line's currency to one US dollar; null where there is no rate.
    lines.base_figure_id,  -- The base's figure.
    lines.assumption_id,  -- The share's figure; joins to `assumptions.figure_id`.
    lines.figure_id,
    CASE WHEN lines.per_usd IS NOT NULL THEN starts.value END AS start_usd
FROM raw.paid_lines AS lines
JOIN raw.figures AS starts ON starts.figure_id = lines.start_id
JOIN raw.figures AS shares ON shares.figure_id = lines.assumption_id
LEFT JOIN raw.figures AS bases ON bases.figure_id = lines.base_figure_id
