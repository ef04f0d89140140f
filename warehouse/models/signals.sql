-- One row per published statement that has a direction but no number.
-- key: published_on, publisher, topic, reading
SELECT
    published_on,
    publisher,
    topic,  -- What the statement is about. supply, infiniband_demand or fabric_choice.
    reading,  -- Supply is tight or easing; InfiniBand demand is upgrades or new_clusters; fabric choice is open or tied.
    summary,  -- What was said, in short.
    source,
    source_url,
    evidence
FROM raw.signals
