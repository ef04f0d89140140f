-- One row per total of buyer spend that moved since the last brief. The four effects add up exactly
-- to change_usd. A total that was unknown before is new, and has no change and no effects.
-- key: quarter, fabric
SELECT
    totals.quarter,
    totals.fabric,  -- A fabric, or all for their sum.
    totals.action,  -- new, revised or withdrawn.
    totals.before_usd,  -- The central estimate before, in whole US dollars.
    totals.after_usd,  -- The central estimate now, in whole US dollars.
    totals.change_usd,  -- after_usd − before_usd.
    totals.new_data_usd,  -- The effect of new data, which is let in second.
    totals.restatement_usd,  -- The effect of restatements, which are let in third.
    totals.user_edit_usd,  -- The effect of the user's own edits, which are let in last.
    totals.before_low_usd,  -- The low end before.
    totals.before_high_usd,  -- The high end before.
    totals.after_low_usd,  -- The low end now.
    totals.after_high_usd,  -- The high end now.
    totals.coverage_note,  -- Sellers that the total gained or lost, in words; their part of the change is not growth.
    totals.figure_id,
    since.at AS since,
    totals.starter_edition_usd  -- The effect of a new edition of the starter data, which is let in first.
FROM raw.total_changes AS totals
CROSS JOIN raw.changes_since AS since
