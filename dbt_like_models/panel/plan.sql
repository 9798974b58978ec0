-- The plan's columns by period. A day with no row has no promotion and no discount.
-- One row per date, sku and store; a null key means all.
{% set plan = ref('staging.plan') %}
{% set skipped = ['date', 'last_day', 'sku', 'store', 'price', 'open'] %}
{% set row_days = '(' ~ days_between('date', 'last_day') ~ ' + 1)' %}
{% set period_days = 'max(' ~ days_between(period_start('date'), period_end('date')) ~ ' + 1)' %}
{% set kept = [] %}

select
    {% call(name, type) each_filled_column(plan, skipped) %}
    {% set column = name | identifier %}
    {{ kept.append(column ~ ' is not null') or '' }}
    {% if grain == 'day' %}
    {{ column }},
    {% elif name in ['promo', 'discount'] %}
    sum({{ column }} * {{ row_days }}) / greatest({{ period_days }}, sum({{ row_days }})) as {{ column }},
    {% else %}
    {{ 'avg' if type == 'DOUBLE' else 'max' }}({{ column }}) as {{ column }},
    {% endif %}
    {% endcall %}
    {{ period_start('date') }} as date,
    sku,
    store
from {{ plan }}
where {{ kept | join(' or ') or 'false' }}
{% if grain != 'day' %}
group by {{ period_start('date') }}, sku, store
{% endif %}
