-- The plan's columns for the date, but for price, which has a family of its own.
-- grain: sku, store, origin, date
-- requires: panel.plan
{% set plan = ref('panel.plan') %}

select
    {% for name in columns(plan) if name not in ['date', 'sku', 'store'] %}
    {% if name in ['promo', 'discount'] %}
    coalesce({{ planned(plan, name) }}, 0) as {{ name }},
    {% else %}
    {{ planned(plan, name) }} as {{ ('planned_origin' if name == 'origin' else name) | identifier }},
    {% endif %}
    {% endfor %}
    examples.sku,
    examples.store,
    examples.origin,
    examples.date
from {{ ref('panel.examples') }} as examples
{{ join_plan(plan, 'examples') }}
