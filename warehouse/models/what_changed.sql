-- One row per change since the last brief before today (with none yet, since the starter data) and its cause.
-- A figure that two causes moved has a row for each. For any other date: `fabricscope changes --since DATE`.
SELECT
    changes.cause,  -- starter_edition (an upgrade), new_data, restatement (a new value for a period already known) or user_edit.
    changes.action,  -- new (unknown before), revised, confirmed (the same value, on better evidence) or withdrawn.
    changes.topic,  -- watch_rule, assumption, vendor_figure, market_figure, guidance, signal, milestone, deployment, estimate, top500_count, price or exchange_rate.
    changes.subject,  -- The vendor, publisher, organisation or rule.
    changes.label,  -- What changed, in words.
    changes.quarter,  -- The calendar quarter in which its period ends; for an assumption, begins.
    changes.before_words,  -- How it read before; null if it was unknown.
    changes.after_words,  -- How it read after; null if it was withdrawn.
    changes.before_value,  -- The number before, in `unit`; null if it was unknown or is no number.
    changes.after_value,  -- The number after, in `unit`.
    changes.unit,
    changes.status,
    changes.evidence,
    changes.source,
    changes.source_url,
    changes.published_on,
    changes.before_source,  -- The document behind the earlier value.
    changes.ledger_id,  -- The ledger row that was added, replaced or undone, if any.
    changes.who,  -- Who entered that row.
    changes.figure_id,  -- The figure, if this is still its value.
    since.at AS since,
    changes.rows  -- How many changes the row stands for: more than one for a run of routine ones.
FROM raw.changes AS changes
CROSS JOIN raw.changes_since AS since
