-- What should come next: the next report of each vendor and publisher that feeds a figure, and each open promise.
-- A report's date is predicted from past ones, not announced. Overdue means that the record lacks it.
-- key: kind, who, what, period
WITH reports AS (
    SELECT
        kind,
        who,
        coalesce((SELECT min(name) FROM names WHERE slug = who AND section = kind), upper(who)) AS name,
        what, period, period_end, expected_on, state, basis
    FROM raw.reports_due
),
promises AS (
    SELECT
        'promise', organisation, organisation, product, date, due_on, due_on,
        CASE state WHEN 'pending' THEN 'upcoming' ELSE state END,
        lower(coalesce((SELECT min(name) FROM raw.labels WHERE slug = promised_stage), promised_stage))
            || CASE stage_basis WHEN 'assumed' THEN ' (assumed)' ELSE '' END
            || ', promised for ' || date || '; source: ' || source
    FROM milestone_promises
    WHERE state IN ('pending', 'overdue')
),
awaited AS (
    SELECT * FROM reports UNION ALL SELECT * FROM promises
)
SELECT
    kind,  -- vendor, publisher or promise.
    who,  -- The vendor's or publisher's slug, or the organisation that promised.
    name,  -- The reader's name for it.
    what,  -- The report or product that is awaited.
    period,  -- The calendar quarter or the edition that it covers, or the promised date.
    period_end,
    expected_on,  -- When it should come.
    expected_on - today AS days_until,  -- Days from the day of the build; negative once the date has passed.
    state,  -- upcoming, due (the predicted date has passed, by two weeks at most) or overdue.
    basis  -- How the date was arrived at.
FROM awaited
CROSS JOIN raw.today
ORDER BY expected_on, name
