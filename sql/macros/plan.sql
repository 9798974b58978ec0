{#
    A plan row with a blank key applies to all, and the more specific row wins. Each pattern of keys gets an equality
    join of its own, because one join on `plan.store is null or ...` is over a hundred times slower.
#}

{# Calls its body for each pattern of keys that has a matching row, the most specific first. #}
{% macro each_pattern(relation, where='true') -%}
{%- for keys in [['sku', 'store'], ['sku'], ['store'], []] -%}
{%- if has_rows(relation, has_pattern(keys) ~ ' and ' ~ where) -%}
{{ caller(keys, (keys | join('_') or 'all')) }}
{%- endif -%}
{%- endfor -%}
{%- endmacro %}

{% macro has_pattern(keys) -%}
sku is {{ 'not ' if 'sku' in keys }}null and store is {{ 'not ' if 'store' in keys }}null
{%- endmacro %}

{% macro same(keys, left, right) -%}
{% for key in keys -%}
{{ left }}.{{ key }} = {{ right }}.{{ key }}{{ ' and ' if not loop.last }}
{%- else -%}
true
{%- endfor %}
{%- endmacro %}

{# Joins the plan's rows for one period. Read them with planned(). #}
{% macro join_plan(plan, rows) -%}
{% call(keys, pattern) each_pattern(plan) %}
left join (select * from {{ plan }} where {{ has_pattern(keys) }}) as plan_{{ pattern }}
    on {{ rows }}.date = plan_{{ pattern }}.date and {{ same(keys, rows, 'plan_' ~ pattern) }}
{% endcall %}
{%- endmacro %}

{% macro planned(plan, column) -%}
coalesce({% call(keys, pattern) each_pattern(plan) %}plan_{{ pattern }}.{{ column | identifier }}, {% endcall %}null)
{%- endmacro %}

{# Joins the price in force on a day. Read it with price_in_force(). #}
{% macro join_prices(prices, rows, day, name='price') -%}
{% call(keys, pattern) each_pattern(prices) %}
{% set alias = name ~ '_' ~ pattern %}
left join (select * from {{ prices }} where {{ has_pattern(keys) }}) as {{ alias }}
    on {{ same(keys, rows, alias) }} and {{ day }} between {{ alias }}.first_day and {{ alias }}.last_day
{% endcall %}
{%- endmacro %}

{% macro price_in_force(prices, column='price', name='price') -%}
coalesce({% call(keys, pattern) each_pattern(prices) %}{{ name }}_{{ pattern }}.{{ column }}, {% endcall %}null)
{%- endmacro %}
