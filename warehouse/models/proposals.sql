-- One row per figure or milestone that was read from prose. It reaches no other view until it is accepted.
-- key: proposal_id
SELECT
    proposal_id,  -- Give it to `fabricscope review accept` or `reject`.
    kind,  -- vendor_figure, market_figure or milestone.
    state,  -- waiting, accepted or rejected.
    is_reopened,  -- Whether it waits again because its source changed after a decision.
    summary,  -- The proposal in a few words; once accepted, as it was accepted.
    sentence,  -- The words that it was read from.
    effect,  -- While it waits, what it does to what is held: new, confirms, replaces or contradicts.
    effect_detail,  -- What it would confirm, replace or contradict, in words.
    against_id AS against_figure_id,  -- That figure, for `fabricscope explain`.
    document_id,  -- Give it to `fabricscope review accept` to accept all that waits in the document.
    tellings,  -- In how many documents it was found. Only a milestone can have more than one.
    source,
    source_url,
    published_on,
    record,  -- The row that accepting it would enter, or did enter, as JSON.
    found_at,  -- When its document was stored, in UTC.
    position,  -- Its place in the order of reading.
    decided_by,  -- Who accepted or rejected it.
    decided_at,  -- When, in UTC.
    decision_note,  -- Why it was rejected, or what it said before it was edited.
    ledger_id,  -- The decision's row in the ledger. Undoing its entry reopens the proposal.
    reader,
    rival_of,  -- The proposal to which the same document gives another figure. At most one of them is right.
    caution,  -- What to check before accepting it, if anything.
    only_confirms,  -- While it waits, whether it agrees with what is held and would move no figure.
    conflicts_with  -- The IDs of the waiting proposals that disagree with it, separated by spaces.
FROM raw.proposals
