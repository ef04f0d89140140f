-- The catalog's name and definition for each slug that the other views use.
-- key: section, slug
SELECT
    section,  -- vendor, buyer, metric, market, publisher, group, fabric or check.
    slug,  -- The value as it stands in other views.
    name,  -- The reader's name.
    description,  -- The definition of a metric or a market, or a check's pass rule.
    includes,  -- What a market counts.
    excludes  -- What a market leaves out.
FROM raw.names
