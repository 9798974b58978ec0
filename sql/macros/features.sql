{# The keys on which a feature can be joined to the examples. #}
{% set joinable = ['sku', 'style', 'category', 'store', 'city', 'region', 'country', 'origin', 'date'] %}

{# Calls its body for each model in features/ that has rows and something to learn from. #}
{% macro each_family() -%}
{%- for family in models('features')
    if 'pooled' not in family.tags and family.grain and not family.grain | reject('in', joinable) | list -%}
{%- set values = columns(family.relation).items() | rejectattr(0, 'in', family.grain) | list -%}
{%- if values and has_rows(family.relation) -%}
{{ caller(family, values) }}
{%- endif -%}
{%- endfor -%}
{%- endmacro %}

{# Calls its body with the name and type of each column that has a value somewhere. #}
{% macro each_filled_column(relation, skipped) -%}
{%- for name, type in columns(relation).items() if name not in skipped -%}
{{ caller(name, type) if has_rows(relation, name | identifier ~ ' is not null') }}
{%- endfor -%}
{%- endmacro %}
