{# The weather models' own columns. #}
{% set own_weather_names = [
    'basis', 'best_preference', 'is_in_reach', 'later_period', 'may_observe', 'origin', 'origin_cycle', 'origin_period',
    'period', 'preference', 'recency', 'sales_city', 'step', 'temperature_band'
] %}

{#
    Calls its body with the name, quoted column and type of each weather column that has values. Dates are of no use.
    Where the name is one of ours, or could be that of a derived feature, the column ends in an underscore.
#}
{% macro each_weather_column() -%}
{%- set body = caller -%}
{%- call(name, type) each_filled_column(ref('staging.weather'), ['city']) -%}
{%- set is_taken = name in own_weather_names or name.endswith(('_change', '_over_usual')) -%}
{{ body(name, (name ~ '_' * is_taken) | identifier, type) if type != 'DATE' }}
{%- endcall -%}
{%- endmacro %}

{# Opens a select list with each weather column summed up over several rows. #}
{% macro mean_weather(rows) -%}
{% call(name, column, type) each_weather_column() %}
{% set value = rows ~ '.' ~ column %}
{{ 'avg(%s)' % summable(value) if type == 'DOUBLE' else 'mode(%s order by %s)' % (value, value) }} as {{ column }},
{% endcall %}
{%- endmacro %}

{# Calls its body with each term of the weather model: a number of features.weather, or one value of a text. #}
{% macro each_term() -%}
{%- for name in columns(ref('weather.terms')) if name.startswith('term_') -%}
{{ caller(name) }}
{%- endfor -%}
{%- endmacro %}

{# The logarithm of the effect of some weather. `terms` has a %s for each term's name. #}
{% macro weather_score(fits, terms) -%}
(0{% call(term) each_term() %} + {{ fits }}.{{ term }} * coalesce({{ terms | replace('%s', term) }}, 0){% endcall %})
{%- endmacro %}

{# No weather multiplies or divides demand by more than five. #}
{% macro weather_multiple(score) -%}
exp(greatest(-1.6, least(1.6, {{ score }})))
{%- endmacro %}

{% macro step_band(step) -%}
case
    {% for days in [7, 14, 28] -%}
    when {{ step }} * {{ days_per_period() }} <= {{ days }} then {{ loop.index }}
    {% endfor -%}
    else 4
end
{%- endmacro %}

{# Five degrees wide, such as '15 to 20'. #}
{% macro temperature_band(temperature) -%}
{%- set low = 'cast(floor(%s / 5) * 5 as integer)' % temperature -%}
({{ low }} || ' to ' || ({{ low }} + 5))
{%- endmacro %}

{# A window of the same weekday in the four weeks (two months by month) before and after. #}
{% macro weeks_around(keys) -%}
partition by {{ keys }}, period % {{ periods_per_cycle() }} order by period
range between {{ periods_in('short') }} preceding and {{ periods_in('short') }} following
{%- endmacro %}

{#
    For each period of the calendar, the mean of some columns over the weeks around it in up to ten earlier years.
    It looks far enough back to be known at any origin whose horizon holds that period.
#}
{% macro usual_values(relation, keys, values) -%}
{%- set year = {'day': 365, 'week': 52, 'month': 12}[grain] -%}
{%- set around = {'day': 14, 'week': 2, 'month': 0}[grain] -%}
{%- set first_year = ((horizon + around) / year) | round(0, 'ceil') | int -%}
{%- set by = keys | join(', ') -%}
with smoothed as (
    select {% for value in values %}avg({{ summable(value) }}) over nearby as {{ value }}, {% endfor %}{{ by }}, period
    from {{ relation }}
    window nearby as (
        partition by {{ by }} order by period range between {{ around }} preceding and {{ around }} following
    )
),

later as (
    select *, period + {{ year }} * unnest(generate_series({{ first_year }}, 10)) as later_period
    from smoothed
)

select {% for value in values %}avg({{ summable(value) }}) as {{ value }}, {% endfor %}{{ by }}, later_period as period
from later
where later_period <= (select max(calendar.period) from {{ ref('panel.calendar') }} as calendar)
group by {{ by }}, later_period
{%- endmacro %}
