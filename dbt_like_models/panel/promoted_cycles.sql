-- The share of each cycle that the plan has on promotion, where there is any.
-- One row per cycle, sku and store; a null key means all.
{% set plan = ref('panel.plan') %}
{% set promo = 'least(planned.promo, 1)' if 'promo' in columns(plan) else '0' %}

select planned.sku, planned.store, calendar.cycle, sum({{ summable(promo) }}) / {{ periods_per_cycle() }} as promo
from {{ plan }} as planned
inner join {{ ref('panel.calendar') }} as calendar on planned.date = calendar.date
where {{ promo }} > 0
group by planned.sku, planned.store, calendar.cycle
