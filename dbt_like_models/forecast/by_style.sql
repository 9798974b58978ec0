-- Expected demand of each style, for each period of the horizon.
-- grain: style, date

{{ published_rollup('by_style') }}
