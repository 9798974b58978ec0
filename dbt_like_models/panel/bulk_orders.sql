-- Days on which one series sold far beyond all its earlier days, with no promotion and no crowd of others doing so.
-- `cap` is an ordinary busy day, which is what the model learns from instead.
-- grain: sku, store, date
{% set least_units = 20 %}
{% set least_multiple = 10 %}
{% set plan = ref('panel.plan') %}
{% set has_promo = 'promo' in columns(plan) %}

with sales as (select * from {{ ref('staging.sales') }}),

-- Most series cannot have one, and need no window.
suspects as (
    select sku, store from sales
    group by sku, store
    having max(units) >= {{ least_units }} and max(units) > {{ least_multiple }} * min(units)
),

logs as (
    select sales.*, {{ summable('ln(sales.units)') }} as log_units
    from sales
    inner join suspects on {{ same(['sku', 'store'], 'sales', 'suspects') }}
),

habits as (
    select
        *,
        count(*) over earlier as days,
        sum(log_units) over earlier as total,
        sum({{ summable('log_units * log_units') }}) over earlier as squares
    from logs
    window earlier as (partition by sku, store order by date rows between unbounded preceding and 1 preceding)
),

-- A few sales say little about the spread, so it leans on a prior.
spreads as (
    select *, total / days as typical, sqrt((greatest(0, squares - total * total / days) + 0.75) / (days + 3)) as spread
    from habits
    where days >= 3 and units >= {{ least_units }}
),

outliers as (
    select
        sku,
        store,
        date as day,
        {{ period_start('date') }} as date,
        units,
        ceil(exp(typical + 2 * spread)) as cap,
        count(*) over (partition by date) as outliers
    from spreads
    where log_units > typical + greatest(ln({{ least_multiple }}), 4 * spread)
),

crowds as (select date as day, count(*) as selling from sales group by date)

select outliers.sku, outliers.store, outliers.day as date, outliers.units, outliers.cap
from outliers
inner join crowds on outliers.day = crowds.day
{{ join_plan(plan, 'outliers') if has_promo }}
where (outliers.outliers <= 3 or outliers.outliers < 0.005 * crowds.selling)
    and coalesce({{ planned(plan, 'promo') if has_promo else 0 }}, 0) = 0
