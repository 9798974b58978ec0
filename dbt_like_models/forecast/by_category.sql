-- Expected demand of each category, for each period of the horizon.
-- grain: category, date

{{ published_rollup('by_category') }}
