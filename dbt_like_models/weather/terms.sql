-- The pooled weather features as plain numbers, with one column for each term of the vocabulary.
-- materialized: view
{% set weather = ref('features.weather') %}

select
    {% for row in query('select * from %s order by term' % ref('weather.vocabulary')) %}
    {% set column = 'weather.' ~ row.name | identifier if row.name in columns(weather) else 'null' %}
    {{ summable(column if row.text is none else column ~ ' = ' ~ row.text | literal) }} as {{ row.term }},
    {% endfor %}
    weather.city,
    weather.origin,
    origins.cycle as origin_cycle,
    dates.period,
    dates.cycle,
    dates.period - origins.period as step
from {{ weather }} as weather
inner join {{ ref('panel.calendar') }} as origins on weather.origin = origins.last_day
inner join {{ ref('panel.calendar') }} as dates on weather.date = dates.date
