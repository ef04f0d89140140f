-- Each company's total over all fabrics: what buyers paid it as a seller, and what it keeps.
-- The mids of either role add up to buyer spend; never add the two roles.
-- key: quarter, role, party
SELECT
    parties.quarter,
    parties.role,  -- seller or keeper.
    parties.party,  -- A vendor, or a named group such as optics_makers.
    figures.low AS low_usd,
    figures.value AS mid_usd,
    figures.high AS high_usd,
    figures.status,
    figures.evidence,
    parties.figure_id,
    figures.likely_low AS likely_low_usd,
    figures.likely_high AS likely_high_usd
FROM raw.paid_parties AS parties
JOIN raw.figures AS figures USING (figure_id)
