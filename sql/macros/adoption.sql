{# Which of a source's further columns reach staging, and so become features. #}
{% set listed = {
    'products': [
        'sku', 'style', 'size', 'color', 'brand', 'category', 'description', 'rrp', 'cost', 'release_date', 'end_date',
        'like_sku', 'lead_time_days', 'pack_size'
    ],
    'stores': ['store', 'city', 'region', 'country', 'store_type', 'open_date', 'close_date', 'like_store'],
    'plan': ['date', 'sku', 'store', 'price', 'discount', 'promo', 'open'],
    'events': ['date', 'event', 'city', 'sku'],
    'weather': ['date', 'city', 'issued', 'temperature', 'rain'],
    'signals': ['date', 'store', 'footfall', 'cpi'],
} %}

{# Calls its body with the name and type of each column that the source does not list. #}
{% macro each_extra_column(source, relation) -%}
{%- for name, type in columns(relation).items() if name not in listed[source] and name != 'source_file' -%}
{{ caller(name, type) }}
{%- endfor -%}
{%- endmacro %}

{# A select list: the listed columns but the date, and then the adopted ones. `leaks` is staging.leaky_columns. #}
{% macro staged_columns(source, relation, leaks=none) -%}
{{ listed[source] | reject('eq', 'date') | join(', ') }}
{%- call(name, type) each_extra_column(source, relation) -%}
{%- set is_leak = leaks and has_rows(leaks, 'source = %s and name = %s' % (source | literal, name | literal)) -%}
{%- set is_free_text = type == 'VARCHAR' and query(free_text_test(relation, name | identifier))[0].found -%}
{%- if name in kept_columns.get(source, []) or not (is_leak or is_free_text) %}, {{ name | identifier }}{% endif -%}
{%- endcall -%}
{%- endmacro %}

{# Nothing can be learned from a category that hardly ever comes twice, or from sentences. #}
{% macro free_text_test(relation, column) -%}
select count(distinct {{ column }}) >= 8
    and (count(distinct {{ column }}) > 0.8 * count({{ column }}) or avg(length({{ column }})) > 50) as found
from {{ relation }}
{%- endmacro %}
