-- One row per version of an estimate that you entered, the earlier ones included.
-- key: ledger_id
SELECT
    versions.estimate_set,
    versions.made_on,
    versions.vendor,
    versions.metric,
    versions.fiscal_period,
    figures.value,
    figures.unit AS currency,
    versions.is_current,
    figures.source,
    versions.ledger_id,  -- The estimate's entry and row in the ledger, as 12.3.
    versions.figure_id
FROM raw.estimate_versions AS versions
JOIN raw.figures AS figures USING (figure_id)
