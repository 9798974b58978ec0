{# The keys on which a feature can be joined to the examples. #}
{% set joinable = ['sku', 'store', 'category', 'city', 'origin', 'date'] %}

{# Calls its body for each model in features/ that has rows and something to learn from. #}
{% macro each_family() -%}
{%- for family in models('features') if family.grain and not family.grain | reject('in', joinable) | list -%}
{%- set values = columns(family.relation).items() | rejectattr(0, 'in', family.grain) | list -%}
{%- if values and has_rows(family.relation) -%}
{{ caller(family, values) }}
{%- endif -%}
{%- endfor -%}
{%- endmacro %}
