-- The drivers in force: the judgements that carry the outlook past guidance, and shift its mix.
SELECT
    drivers.driver,  -- Which driver it is.
    drivers.year,  -- The calendar year. Null for a row that serves every year without one of its own.
    figures.low AS low_pct,  -- The lowest that is plausible.
    figures.value AS mid_pct,  -- The likeliest.
    figures.high AS high_pct,  -- The highest that is plausible.
    drivers.set_on,
    drivers.basis,  -- Whether the driver is anchored (set from a stated figure) or judgement.
    drivers.rationale,
    drivers.origin,  -- Whether the driver is the starter's or the user's.
    drivers.ledger_id,  -- The ledger row of your edit.
    drivers.who,  -- Who made that edit.
    drivers.is_stale,  -- True if the driver was last set more than two quarters ago.
    drivers.figure_id
FROM raw.drivers AS drivers
JOIN raw.figures AS figures USING (figure_id)
