-- The allocations, supply links and pools in force. A row that a later one partly covers shows the quarters left to it.
-- key: kind, vendor, line, supplier, from_quarter
SELECT
    assumed.kind,  -- allocation (a line's share of a base), supply_link (the share of a line passed on) or pool.
    assumed.title,  -- What is assumed, in words.
    assumed.vendor,
    assumed.base,  -- The metric that an allocation's line is a share of.
    assumed.line,
    assumed.supplier,  -- Whom a supply link pays: a vendor or a named group.
    assumed.fabric,  -- The line's fabric. Null for a supply link, and for a row that only fills in a base.
    assumed.network,
    assumed.layer,
    assumed.tier,
    assumed.from_quarter,
    assumed.to_quarter,
    figures.low AS low_pct,  -- The lowest share that is plausible.
    figures.value AS mid_pct,  -- The likeliest share.
    figures.high AS high_pct,  -- The highest share that is plausible.
    assumed.switch_pct,  -- The part of the line that is scale-out switches.
    assumed.set_on,
    assumed.basis,  -- Whether it is anchored (set from a stated figure) or judgement.
    assumed.rationale,
    assumed.origin,  -- starter (model-made) or user.
    assumed.ledger_id,  -- The user's row in the ledger, as `ledger undo` takes it.
    assumed.who,  -- Who entered it.
    assumed.is_stale,  -- True if it was last set more than two quarters before the build.
    assumed.figure_id,
    assumed.reconcile,
    assumed.pool,  -- For a pool, its name: other_sellers or optics.
    assumed."of",  -- For a pool, the market that it is measured against.
    assumed.switch_low_pct,  -- The least that the part that is switches is taken to be, where it was given a range.
    assumed.switch_high_pct  -- The most that the part that is switches is taken to be, where it was given a range.
FROM raw.assumptions AS assumed
JOIN raw.figures AS figures USING (figure_id)
