-- One row per results document and key line of its vendor: a line that feeds the market or the outlook, or its guidance.
-- key: document_id, vendor, metric, is_guidance
SELECT
    document_id,
    vendor,
    metric,
    is_guidance,  -- Whether the row is about the line's guidance, and not its result.
    outcome,  -- found (in `proposals`), listed (only in `unread_sentences`) or not_found.
    source,
    published_on
FROM raw.key_lines
