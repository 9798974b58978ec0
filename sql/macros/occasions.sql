{# The first such weekday (0 is Monday) on or after a day of a year. #}
{% macro weekday_from(year, month, day, weekday) -%}
{%- set start = 'make_date(%s, %s, %s)' % (year, month, day) -%}
{{ add_days(start, '(%s + 7 - %s) %% 7' % (weekday, weekday_of(start))) }}
{%- endmacro %}
