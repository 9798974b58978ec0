-- Each series' sales, price and promotion by cycle over the last two years. A large chain gives a sample of its series.
-- `flags` stands for the plan's further columns that have few values. One row per series_id and cycle.
-- skip_unless: sources.scenarios
{% set most_rows = 3000000 %}
{% set prices, plan = ref('panel.prices'), ref('panel.plan') %}
{# A price that changes within a period is read on seven of its days. Reading one would flatten the response. #}
{% set readings = 7 if has_rows(prices, 'first_day <> ' ~ period_start('first_day')) else 1 %}
{% set day = middle_of('periods.date') if readings == 1
    else add_days('periods.date', 'floor((readings.reading + 0.5) * %s / 7)' % days_per_period()) %}

with calendar as (
    select * from {{ ref('panel.calendar') }}
    where cycle between -2 * {{ cycles_per_year() }} and 0
),

ends as (select min(period) as earliest, max(period) as latest from calendar),

sold as (
    select
        series.*,
        sum(least(series.last_period, ends.latest) - greatest(series.first_period, ends.earliest) + 1) over ()
            as periods
    from {{ ref('panel.series') }} as series
    cross join ends
    where series.first_line is not null and series.last_period >= ends.earliest
        and {{ has_rows(ref('scenarios.levers'), "name in ('price', 'discount', 'promo')") }}
),

periods as (
    select sold.series_id, sold.sku, sold.store, sold.category, calendar.date, calendar.period, calendar.cycle
    from sold
    inner join calendar on calendar.period between sold.first_period and sold.last_period
    where {{ draw('sold.series_id', 0, seed=4) }} * sold.periods < {{ most_rows // readings }}
),

readings as (select unnest(generate_series(0, {{ readings }} - 1)) as reading),

priced as (
    select
        periods.*,
        coalesce(history.units, 0) as units,
        1 - coalesce(history.lost, 0) as exposure,
        {{ planned_flags(plan) }} as flags,
        {{ 'coalesce(%s, 0)' % planned(plan, 'promo') if 'promo' in columns(plan) else 0 }} as promo,
        ln(nullif(coalesce(
            {{ price_in_force(prices) }},
            {{ 'products.rrp' if has_rows(prices) else 1 }} * (1 - {{ planned_discount() }})
        ), 0)) as log_price
    from periods
    cross join readings
    left join {{ ref('panel.neutral_history') }} as history on {{ same(['series_id', 'period'], 'periods', 'history') }}
    left join {{ ref('staging.products') }} as products on periods.sku = products.sku
    {{ join_prices(prices, 'periods', day) }}
    {{ join_plan(plan, 'periods') }}
)

select
    series_id,
    category,
    cycle,
    sum({{ summable('units') }}) / {{ readings }} as units,
    sum({{ summable('exposure') }}) / {{ readings }} as exposure,
    min(flags) || max(flags) as flags,
    sum({{ summable('exposure * log_price') }}) / sum(exposure) as log_price,
    sum({{ summable('exposure * least(promo, 1)') }}) / sum(exposure) as promo
from priced
where log_price is not null
group by series_id, category, cycle
having sum(exposure) >= 0.5 * {{ periods_per_cycle() }} * {{ readings }}
