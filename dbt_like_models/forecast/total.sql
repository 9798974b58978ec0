-- Expected demand of the whole chain, for each period of the horizon.
-- grain: date

{{ published_rollup('total') }}
