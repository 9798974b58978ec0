-- Promotion before and after the date, and in the sales with which the date is compared: the latest and last year's.
-- Each is the share of a cycle.
-- grain: sku, store, origin, date
-- requires: panel.promoted_cycles
{% set promoted = ref('panel.promoted_cycles') %}
{% set looks = {
    'before': 'examples.cycle - 1',
    'after': 'examples.cycle + 1',
    'at_origin': 'examples.origin_cycle',
    'last_year': 'last_year.cycle_then',
} %}

select
    {% for name in looks %}
    coalesce({{ planned(promoted, 'promo', name) }}, 0) as {{ name | identifier }},
    {% endfor %}
    examples.sku,
    examples.store,
    examples.origin,
    examples.date
from {{ ref('panel.examples') }} as examples
left join {{ ref('panel.counterparts') }} as last_year on {{ same(['origin', 'date'], 'examples', 'last_year') }}
{% for name, cycle in looks.items() %}
{{ join_plan(promoted, 'examples', cycle ~ ' = %s.cycle', name) }}
{% endfor %}
where examples.exposure > 0
