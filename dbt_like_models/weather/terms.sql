-- The pooled weather features as plain numbers. A text column becomes one term for each of its commonest values.
-- materialized: view
{% set weather = ref('features.weather') %}
{% set most_values = 20 %}

select
    {% for name, type in columns(weather).items() if name not in ['city', 'origin', 'date'] %}
    {% set column, position = 'weather.' ~ name | identifier, loop.index %}
    {% if type == 'VARCHAR' %}
    {% set commonest %}
    select {{ column }} as text from {{ weather }} as weather where date <= origin and text is not null
    group by text order by count(*) desc, text limit {{ most_values }}
    {% endset %}
    {% for text in query(commonest) | map(attribute='text') | sort %}
    cast({{ column }} = {{ text | literal }} as double) as term_{{ position }}_{{ loop.index }},
    {% endfor %}
    {% else %}
    {{ summable(column) }} as term_{{ position }},
    {% endif %}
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
