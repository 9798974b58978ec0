-- Each weather column as known at the origin, its difference from the usual and its change from the periods before.
-- Single items are too sparse to show these, so each category learns from them, and weather.effects passes the
-- result down. It learns from the rows dated up to their origin, which hold what was observed.
-- grain: city, origin, date
-- tags: pooled
-- requires: weather.known

with weather as (
    select
        {% call(name, column, type) each_weather_column() %}
        {{ column }},
        {% if type == 'DOUBLE' %}
        {{ column }} - {{ (name ~ ' usual') | identifier }} as {{ (name ~ '_over_usual') | identifier }},
        {{ column }} - avg({{ summable(column) }}) over just_before as {{ (name ~ '_change') | identifier }},
        {% endif %}
        {% if name == 'temperature' %}
        {{ temperature_band('temperature') }} as temperature_band,
        {% endif %}
        {% endcall %}
        city,
        origin,
        date,
        step
    from {{ ref('weather.known') }}
    window just_before as (partition by city, origin order by date rows between 3 preceding and 1 preceding)
)

select * exclude (step) from weather
where step > -{{ periods_per_cycle() }}
