-- How the date's weekday compares with the whole week, for the series and for its store, and how days with the same
-- promotion state compare with the rest of that weekday.
-- grain: sku, store, origin, date
-- requires: panel.weekdays
{% set long = cycles_in('long') %}
{% set plan = ref('panel.plan') %}
{% set has_promo = 'promo' in columns(plan) %}

with store_days as (
    select series.store, history.cycle, history.period % 7 as weekday, sum(history.units) as units, sum(history.lost) as lost
    from {{ ref('panel.history') }} as history
    inner join {{ ref('panel.series') }} as series on history.series_id = series.series_id
    where history.period >= series.known_period
    group by series.store, history.cycle, history.period % 7
),

store_origins as (select distinct store, origin_cycle from {{ ref('panel.origins') }}),

store_weekdays as (
    select looks.store, looks.origin_cycle, store_days.weekday, sum(store_days.units) as units, sum(store_days.lost) as lost
    from (select *, origin_cycle - unnest(generate_series(0, {{ long }} - 1)) as cycle from store_origins) as looks
    inner join store_days on looks.store = store_days.store and looks.cycle = store_days.cycle
    group by looks.store, looks.origin_cycle, store_days.weekday
),

compared as (
    select
        examples.*,
        levels.strength,
        weekdays.units,
        weekdays.selling_days,
        {% if has_promo %}
        {% set is_promo = planned(plan, 'promo') ~ ' > 0' %}
        case when {{ is_promo }} then weekdays.promo_units else weekdays.units - weekdays.promo_units end as alike_units,
        case when {{ is_promo }} then weekdays.promo_selling_days else weekdays.selling_days - weekdays.promo_selling_days end as alike_days,
        {% endif %}
        -- The units that this weekday would have had if all weekdays were alike.
        {{ divide('windows.long_units', 'windows.long_exposure') }} * greatest(0,
            least({{ long }}, floor((windows.periods_on_sale + (examples.step - 1) % 7) / 7)) - coalesce(weekdays.lost, 0)
        ) as even_units,
        {% set store_even = divide('stores.long_units', 'stores.long_exposure') ~ ' * greatest(0, (stores.long_exposure + stores.long_lost) / 7 - coalesce(store_weekdays.lost, 0))' %}
        {{ shrink('store_weekdays.units', store_even, 1, '20 * levels.strength') }} as store_factor
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.windows') }} as windows
        on examples.series_id = windows.series_id and examples.origin_cycle = windows.origin_cycle
    inner join {{ ref('panel.levels') }} as levels
        on examples.series_id = levels.series_id and examples.origin_cycle = levels.origin_cycle
    left join {{ ref('panel.weekdays') }} as weekdays
        on examples.series_id = weekdays.series_id and examples.origin_cycle = weekdays.origin_cycle
        and examples.period % 7 = weekdays.weekday
    left join {{ ref('panel.store_cycles') }} as stores on examples.store = stores.store and examples.origin_cycle = stores.cycle
    left join store_weekdays
        on examples.store = store_weekdays.store and examples.origin_cycle = store_weekdays.origin_cycle
        and examples.period % 7 = store_weekdays.weekday
    {{ join_plan(plan, 'examples') if has_promo }}
)

select
    sku,
    store,
    origin,
    date,
    {% if has_promo %}
    {{ shrink('alike_units', divide('alike_days * units', 'selling_days'), 1, '100 * strength') }} as promo_multiplier,
    {% endif %}
    store_factor as store_multiplier,
    {{ shrink('units', 'even_units', 'store_factor', '100 * strength') }} / store_factor as own_multiplier
from compared
