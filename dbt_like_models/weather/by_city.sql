-- The weather rows of each city that has sales. Its own rows win over those for all cities.
-- Sales without a city take the mean of all the rows.
-- grain: city, date, issued
-- requires: staging.weather

with weather as (
    select
        {% call(name, column, type) each_weather_column() %}
        staged.{{ name | identifier }} as {{ column }},
        {% endcall %}
        staged.city,
        staged.date,
        staged.last_day,
        staged.issued
    from {{ ref('staging.weather') }} as staged
),

cities as (select distinct city from {{ ref('panel.series') }}),

matched as (
    select weather.*, cities.city as sales_city, 1 as preference
    from weather
    inner join cities on lower(weather.city) = lower(cities.city)
    union all
    select weather.*, cities.city as sales_city, 2 as preference
    from weather
    cross join cities
    where weather.city is null
    union all
    select weather.*, cities.city as sales_city, 3 as preference
    from weather
    inner join cities on cities.city = 'all'
),

preferred as (
    select *, min(preference) over (partition by sales_city, date, issued) as best_preference
    from matched
)

select {{ mean_weather('preferred') }} sales_city as city, date, last_day, issued
from preferred
where preference = best_preference
group by sales_city, date, last_day, issued
