-- Expected demand of each category in each city, for each period of the horizon.
-- grain: category, city, date

{{ published_rollup('by_category_city') }}
