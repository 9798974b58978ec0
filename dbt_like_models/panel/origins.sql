-- The (sku, store, origin) to learn from or to forecast: every series at a fold's origin, and a sample at the others.
-- grain: sku, store, origin
{% set training_rows = 150000 %}
{% set steps_per_origin = 6 %}

with series as (select * from {{ ref('panel.series') }}),

folds as (select * from {{ ref('panel.folds') }}),

cycle_ends as (
    select
        last_day as origin,
        period as origin_period,
        cycle as origin_cycle,
        least({{ horizon }}, -cycle * {{ periods_per_cycle() }}) as known_steps,
        pow(0.5, -cycle / {{ cycles_per_year() }}) as recency
    from {{ ref('panel.calendar') }}
    where ends_cycle and cycle <= 0
),

lifetimes as (
    select known_period, last_period, count(*) as series_count
    from series
    group by known_period, last_period
),

-- Each origin's share of the sample depends on nothing that sold after it.
{% set all_steps = 'sum(cycle_ends.recency * cycle_ends.known_steps) over ()' %}
rates as (
    select
        cycle_ends.*,
        {{ divide(training_rows ~ ' * cycle_ends.recency', all_steps) }} / (
            select greatest(sum(lifetimes.series_count), 1) from lifetimes
            where lifetimes.known_period <= cycle_ends.origin_period
                and lifetimes.last_period > cycle_ends.origin_period
        ) as row_rate
    from cycle_ends
),

split_rates as (
    select *, least(1, greatest(row_rate, {{ steps_per_origin / horizon }})) as step_rate
    from rates
),

pairs as (
    select
        series.sku,
        series.store,
        split_rates.origin,
        series.series_id,
        split_rates.origin_period,
        split_rates.origin_cycle,
        case
            when {{ draw('series.series_id', 'split_rates.origin_period', seed=1) }}
                < split_rates.row_rate / split_rates.step_rate then split_rates.known_steps
            else 0
        end as training_steps,
        split_rates.step_rate,
        coalesce(folds.steps, 0) as scored_steps
    from split_rates
    left join folds on split_rates.origin = folds.origin
    cross join series
    where (series.known_period <= split_rates.origin_period or split_rates.origin_cycle = 0)
        and series.last_period > split_rates.origin_period
)

select * from pairs
where training_steps > 0 or scored_steps > 0
