-- One row per sentence or table row that looks relevant and holds a number which could not be read safely.
-- One that has been dismissed is in `dismissed_sentences` instead.
-- key: document_id, sentence
SELECT
    document_id,
    sentence,  -- The words, for a person to look at.
    reason,  -- Why the number was not read.
    source,
    source_url,
    published_on,
    reader,
    draft,  -- The cells of a vendor figure, as far as they could be read, as a JSON object of strings.
    sentence_id  -- Give it to `fabricscope review dismiss`.
FROM raw.unread_sentences
WHERE ledger_id IS NULL
