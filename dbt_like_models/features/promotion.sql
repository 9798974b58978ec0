-- Promotion in the periods before and after the date, less the date's own: 1 on the eve of one, or just after.
-- grain: sku, store, origin, date
-- requires: panel.plan
{% set plan = ref('panel.plan') %}
{% set neighbours = {
    'before': period_start(add_days('examples.date', -1)),
    'after': add_days(period_end('examples.date'), 1),
} if 'promo' in columns(plan) else {} %}

select
    {% for name in neighbours %}
    coalesce({{ planned(plan, 'promo', name) }}, 0) - coalesce({{ planned(plan, 'promo') }}, 0) as promo_{{ name }},
    {% endfor %}
    examples.sku,
    examples.store,
    examples.origin,
    examples.date
from {{ ref('panel.examples') }} as examples
{{ join_plan(plan, 'examples') }}
{% for name, date in neighbours.items() %}
{{ join_plan(plan, 'examples', date ~ ' = %s.date', name) }}
{% endfor %}
where examples.exposure > 0 and {{ 'promo' in columns(plan) }}
