-- How the date's weekday compares with the whole week, for the store and then for the series itself, and how days
-- with the date's promotion state compare with the rest of that weekday.
-- grain: sku, store, origin, date
-- requires: panel.weekdays
{% set plan = ref('panel.plan') %}
{% set has_promo = 'promo' in columns(plan) %}

with compared as (
    select
        examples.*,
        weekdays.units,
        weekdays.lost,
        weekdays.selling_days,
        weekdays.promo_units,
        weekdays.promo_selling_days,
        {{ (planned(plan, 'promo') if has_promo else 0) }} > 0 as is_promo,
        100 * levels.strength as strength,
        coalesce(stores.multiple, 1) as store_multiplier,
        {{ divide('windows.long_units', 'windows.long_exposure') }} as rate,
        least({{ cycles_in('long') }}, floor((windows.periods_on_sale + (examples.step - 1) % 7) / 7)) as days
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.windows') }} as windows on {{ same(['series_id', 'origin_cycle'], 'examples', 'windows') }}
    inner join {{ ref('panel.levels') }} as levels on {{ same(['series_id', 'origin_cycle'], 'examples', 'levels') }}
    left join {{ ref('panel.weekdays') }} as weekdays
        on {{ same(['series_id', 'origin_cycle'], 'examples', 'weekdays') }} and examples.period % 7 = weekdays.weekday
    left join {{ ref('panel.store_weekdays') }} as stores
        on {{ same(['store', 'origin_cycle'], 'examples', 'stores') }} and examples.period % 7 = stores.weekday
    {{ join_plan(plan, 'examples') if has_promo }}
    where examples.exposure > 0
),

alike as (
    select
        *,
        case when is_promo then promo_units else units - promo_units end as alike_units,
        case when is_promo then promo_selling_days else selling_days - promo_selling_days end as alike_days
    from compared
)

select
    sku,
    store,
    origin,
    date,
    {% if has_promo %}
    {{ shrink('alike_units', divide('alike_days * units', 'selling_days'), 1, 'strength') }} as promo_multiplier,
    {% endif %}
    store_multiplier,
    {{ shrink('units', 'rate * greatest(0, days - coalesce(lost, 0))', 'store_multiplier', 'strength') }}
    / store_multiplier as own_multiplier
from alike
