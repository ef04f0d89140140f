-- What to know before quoting the outlook: stale or unused guidance, and drivers that ask for too much.
SELECT
    vendor,  -- Null for a warning on the whole outlook.
    detail
FROM raw.outlook_warnings
