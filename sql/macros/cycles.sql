{#
    A cycle is the stretch between two origins: seven days by day, else one period. Origins fall on the weekday of
    as_of, so every example sees its history just as the live forecast does.
#}

{% macro periods_per_cycle() %}{{ 7 if grain == 'day' else 1 }}{% endmacro %}

{% macro cycles_per_year() %}{{ 12 if grain == 'month' else 52 }}{% endmacro %}

{% macro days_per_period() %}{{ {'day': 1, 'week': 7, 'month': 30}[grain] }}{% endmacro %}

{# The number of cycles in a named window. #}
{% macro cycles_in(window) -%}
{%- if grain == 'month' -%}
{{ {'latest': 1, 'short': 2, 'medium': 3, 'long': 6, 'year': 12}[window] }}
{%- else -%}
{{ {'latest': 1, 'short': 4, 'medium': 8, 'long': 16, 'year': 52}[window] }}
{%- endif -%}
{%- endmacro %}

{# How many years to look back so that a step's counterpart is known at the origin. #}
{% macro years_back(step) -%}
cast(ceil({{ step }} / ({{ cycles_per_year() }} * {{ periods_per_cycle() }})) as integer)
{%- endmacro %}

{% macro periods_in(window) %}{{ cycles_in(window) | int * periods_per_cycle() | int }}{% endmacro %}
