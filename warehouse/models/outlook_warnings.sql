-- What to know before quoting the outlook: stale or unused guidance, and drivers that ask for too much.
SELECT
    vendor,  -- Null for a warning on the whole outlook.
    detail,
    bears_on_spend  -- True for a warning on the whole outlook, and for a seller's guidance that is older than its latest results.
FROM raw.outlook_warnings
