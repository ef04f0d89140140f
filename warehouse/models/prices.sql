-- One row per part. The starter rows are unverified asking prices; a user's row for a part replaces them.
-- key: part
SELECT
    part,  -- The part's name.
    part_kind AS kind,  -- What sort of part it is. switch, nic, optic or cable.
    fabric,
    vendor,  -- Who is paid for it. Null for a part that many makers sell.
    ports,  -- How many ports it has.
    port_speed_gbps,
    price_low_usd,  -- The lowest price seen, in US dollars.
    price_high_usd,  -- The highest price seen, in US dollars.
    watts,  -- The power that it draws. Null where that is unknown.
    priced_on,  -- When the price was seen.
    source,
    source_url,
    evidence,
    note
FROM raw.prices
