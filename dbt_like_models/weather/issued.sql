-- The weather forecast as it stood at each origin, for sources that say when theirs were issued.
-- grain: city, origin, period
-- requires: weather.by_city

with standing as (
    select
        weather.*,
        origins.last_day as origin,
        row_number() over (partition by weather.city, origins.last_day, weather.date order by weather.issued desc)
            as recency
    from {{ ref('weather.by_city') }} as weather
    inner join {{ ref('panel.calendar') }} as origins
        on weather.issued <= origins.last_day and weather.date > origins.last_day
    where origins.ends_cycle and origins.cycle <= 0
)

select {{ mean_weather('standing') }} city, origin, {{ period_number('date') }} as period
from standing
where recency = 1
group by city, origin, {{ period_number('date') }}
