-- One row per promised date, with what became of it as of the day of the build.
-- key: organisation, product, date
WITH events AS MATERIALIZED (
    SELECT * FROM milestone_timeline
),
promises AS (
    SELECT
        * EXCLUDE (promised_stage),
        CASE
            WHEN promised_stage IS NOT NULL THEN 'stated'
            WHEN regexp_matches(note, '(?i)\b(volume|(mass|full) production)\b') THEN 'note'
            ELSE 'assumed'
        END AS stage_basis,
        CASE
            WHEN stage_basis = 'stated' THEN own.promised_stage
            WHEN stage_basis = 'note' THEN 'volume'
            WHEN layer = 'standard' THEN 'spec_released'
            WHEN layer = 'company' THEN 'acquired'
            WHEN EXISTS (
                SELECT 1 FROM events AS before
                WHERE before.product_key = own.product_key AND before.stage = 'shipping'
                    AND CAST(before.latest_on AS VARCHAR) <= coalesce(own.published_on, CAST(own.earliest_on - 1 AS VARCHAR))
            ) THEN 'volume'
            ELSE 'shipping'
        END AS promised
    FROM events AS own
    WHERE stage = 'expected'
),
outcomes AS (
    SELECT
        promises.*,
        events.stage AS outcome_stage,
        events.date AS outcome_date,
        events.earliest_on AS outcome_on,
        EXISTS (
            SELECT 1 FROM promises AS later
            WHERE later.product_key = promises.product_key
                AND coalesce(later.published_on, '') > coalesce(promises.published_on, '')
                AND (later.promised = promises.promised OR 'assumed' IN (later.stage_basis, promises.stage_basis))
        ) AS is_replaced
    FROM promises
    LEFT JOIN events
        ON events.product_key = promises.product_key
        AND CASE
            WHEN events.stage IN ('spec_released', 'acquired') AND stage_basis = 'assumed' THEN true
            WHEN promised = 'sampling' THEN events.stage IN ('sampling', 'shipping', 'volume', 'deployed')
            WHEN promised = 'shipping' THEN events.stage IN ('shipping', 'volume', 'deployed')
            ELSE events.stage = promised
        END
        -- What had happened before a promise was made cannot be its keeping.
        AND CAST(events.latest_on AS VARCHAR) > coalesce(promises.published_on, '')
    QUALIFY row_number() OVER (PARTITION BY promises.product_key, promises.date ORDER BY events.earliest_on) = 1
)
SELECT
    organisation,  -- Who promised it.
    product,  -- What was promised.
    fabric,
    layer,
    port_speed_gbps,
    date,  -- The promised date: a day, a month, a quarter, a half or a year.
    latest_on AS due_on,  -- The last day that the promise can mean.
    CASE
        WHEN outcome_on <= latest_on THEN 'kept'
        WHEN outcome_on IS NOT NULL THEN 'late'
        WHEN is_replaced THEN 'replaced'
        WHEN latest_on < today THEN 'overdue'
        ELSE 'pending'
    END AS state,  -- kept, late, replaced (by a later promise), overdue (the stage is not on record) or pending.
    today - latest_on AS days_past_due,  -- Days from due_on to the day of the build; negative before it.
    outcome_stage,  -- The first event after the promise that reaches the promised stage.
    outcome_date,  -- That event's date, as far as it is known.
    published_on,
    source,
    source_url,
    evidence,
    promised AS promised_stage,  -- The stage that is promised: sampling, shipping, volume, deployed, spec_released or acquired.
    stage_basis,  -- stated, note (its note speaks of volume) or assumed (shipping, or volume for what ships already).
    capacity_tbps,
    note,
    product_key
FROM outcomes
CROSS JOIN raw.today
