-- Observed and forecast weather. A null city means all of them.
-- grain: date, city, issued
-- column last_day: A row describes the days from date to this one.
-- column issued: The day on which a forecast was made.
{% set spacing = spacing_beside_sales(ref('sources.weather')) %}
select
    {{ period_start('date', spacing) }} as date,
    {{ period_end('date', spacing) }} as last_day,
    {{ staged_columns('weather', ref('sources.weather')) }}
from {{ ref('sources.weather') }}
