-- Each row of the scenarios, with the days of the horizon that it describes and those for which its price holds.
-- Of two rows, the one with the higher `precedence` wins: by product, then by place, then by the later date.
-- skip_unless: sources.scenarios
{% set scenarios = ref('sources.scenarios') %}
{% set spacing = spacing_beside_sales(scenarios) %}

with horizon as (
    select min(date) as first_day, max(last_day) as last_day
    from {{ ref('panel.calendar') }}
    where cycle > 0
),

dated as (
    select
        *,
        {{ period_start('date', spacing) }} as first_day,
        min(case when price is not null then {{ period_start('date', spacing) }} end) over (
            partition by scenario, sku, store, category, city
            order by coalesce({{ days_between("date '1900-01-01'", 'date') }}, -1)
            range between 1 following and unbounded following
        ) as next_price_day
    from {{ scenarios }}
)

select
    dated.* exclude (first_day),
    -- Both ignore a null, so a row without a date covers the horizon.
    greatest(dated.first_day, horizon.first_day) as first_day,
    least({{ period_end('dated.date', spacing) }}, horizon.last_day) as last_day,
    case when dated.price is not null then least({{ add_days('dated.next_price_day', -1) }}, horizon.last_day) end
        as last_price_day,
    row_number() over (
        order by
            dated.sku is not null, coalesce(dated.sku, dated.category) is not null,
            dated.store is not null, coalesce(dated.store, dated.city) is not null,
            dated.date nulls first, dated.category, dated.city, dated.price nulls first
    ) as precedence
from dated
cross join horizon
