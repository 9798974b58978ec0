-- Each city's weather by period, from the last word on each day: its observation, or else its latest forecast.
-- grain: city, period
-- requires: weather.by_city

with ranked as (
    select *, row_number() over (partition by city, date order by issued desc nulls first) as recency
    from {{ ref('weather.by_city') }}
)

select {{ mean_weather('ranked') }} city, {{ period_number('date') }} as period
from ranked
where recency = 1
group by city, {{ period_number('date') }}
