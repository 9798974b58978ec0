-- Each city's usual weather for a period: the mean of the weeks around it in up to ten earlier years.
-- It looks far enough back to be known at any origin whose horizon holds that period.
-- grain: city, period
-- requires: panel.observed_weather
{% set year = {'day': 365, 'week': 52, 'month': 12}[grain] %}
{% set around = {'day': 14, 'week': 2, 'month': 0}[grain] %}
{% set first_year = ((horizon + around) / year) | round(0, 'ceil') | int %}

with smoothed as (
    select
        {% call(name, column, type) each_weather_column() %}
        {% if type == 'DOUBLE' %}
        avg({{ summable(column) }}) over nearby as {{ column }},
        {% endif %}
        {% endcall %}
        city,
        period
    from {{ ref('panel.observed_weather') }}
    window nearby as (
        partition by city order by period range between {{ around }} preceding and {{ around }} following
    )
),

later as (
    select *, period + {{ year }} * unnest(generate_series({{ first_year }}, 10)) as later_period
    from smoothed
)

select
    {% call(name, column, type) each_weather_column() %}
    {% if type == 'DOUBLE' %}
    avg({{ summable('later.' ~ column) }}) as {{ column }},
    {% endif %}
    {% endcall %}
    later.city,
    calendar.period
from later
inner join {{ ref('panel.calendar') }} as calendar on later.later_period = calendar.period
group by later.city, calendar.period
