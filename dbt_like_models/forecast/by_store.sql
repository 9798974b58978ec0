-- Expected demand in each store, for each period of the horizon.
-- grain: store, date

{{ published_rollup('by_store') }}
