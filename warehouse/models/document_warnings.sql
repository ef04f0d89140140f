-- One row per sign that a document as a whole was misread.
-- key: document_id, warning
SELECT
    document_id,
    warning,  -- What looks wrong, and what to do about it.
    source,
    published_on
FROM raw.document_warnings
