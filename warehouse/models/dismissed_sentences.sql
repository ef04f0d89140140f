-- One row per sentence that could not be read, and that a person has dismissed from `unread_sentences`.
-- key: sentence_id
SELECT
    sentence_id,  -- The ID that it had in `unread_sentences`.
    document_id,
    sentence,  -- The words that were not read.
    reason,  -- Why it had been listed.
    source,
    source_url,
    published_on,
    ledger_id  -- The dismissal's row in the ledger. Undoing it brings the sentence back.
FROM raw.unread_sentences
WHERE ledger_id IS NOT NULL
