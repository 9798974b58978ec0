{# Dates and periods. Date arithmetic differs between SQL engines, so models do it through these. #}

{% macro days_between(earlier, later) -%}
date_diff('day', {{ earlier }}, {{ later }})
{%- endmacro %}

{% macro add_days(date, days) -%}
cast({{ date }} + cast(round({{ days }}) as integer) as date)
{%- endmacro %}

{# 0 is Monday and 6 is Sunday. #}
{% macro weekday_of(date) -%}
({{ days_between("date '1900-01-01'", date) }} % 7)
{%- endmacro %}

{# The first day of the day, week or month that holds a date. #}
{% macro period_start(date, unit=grain) -%}
{%- if unit == 'day' -%}
{{ date }}
{%- elif unit == 'week' -%}
{{ add_days(date, '-((' ~ weekday_of(date) ~ ' + ' ~ (7 - first_weekday) ~ ') % 7)') }}
{%- else -%}
cast(date_trunc('month', {{ date }}) as date)
{%- endif -%}
{%- endmacro %}

{% macro period_end(date, unit=grain) -%}
{%- if unit == 'month' -%}
last_day({{ date }})
{%- else -%}
{{ add_days(period_start(date, unit), 6 if unit == 'week' else 0) }}
{%- endif -%}
{%- endmacro %}

{# Consecutive periods have consecutive numbers. #}
{% macro period_number(date) -%}
{%- if grain == 'day' -%}
cast({{ days_between("date '1900-01-01'", date) }} as integer)
{%- elif grain == 'week' -%}
cast(floor(({{ days_between("date '1900-01-01'", date) }} - {{ first_weekday }}) / 7) as integer)
{%- else -%}
cast(year({{ date }}) * 12 + month({{ date }}) as integer)
{%- endif -%}
{%- endmacro %}

{# Use in a select list: one row for each day from first to last. #}
{% macro each_day(first, last) -%}
{{ add_days(first, 'unnest(generate_series(0, ' ~ days_between(first, last) ~ '))') }}
{%- endmacro %}

{# What one row of the sales covers: day, week or month. #}
{% macro sales_spacing() -%}
{{ query('select spacing from ' ~ ref('staging.span'))[0].spacing }}
{%- endmacro %}

{# The day that stands for a period, given its first day. #}
{% macro middle_of(date) -%}
{{ date if grain == 'day' else add_days(date, 3 if grain == 'week' else 14) }}
{%- endmacro %}
