-- Each vendor's record against its quarterly guidance.
-- key: vendor, metric
SELECT
    record.vendor,
    record.metric,
    record.guides,  -- How many guided quarters have been reported.
    record.beats,  -- How many of them came in above the middle of the guidance.
    100 * (usual.value - 1) AS usual_beat_pct,  -- The median of the last six, which the outlook applies. Null with one.
    record.least_pct,  -- The smallest beat, or the worst miss.
    record.most_pct,  -- The largest beat.
    record.figure_id
FROM raw.guidance_record AS record
LEFT JOIN raw.figures AS usual USING (figure_id)
