-- The (sku, store, origin) to learn from or to forecast: every series at a fold's origin, and a sample at the others.
-- grain: sku, store, origin
{% set fewest_rows, most_rows = 150000 if preset == 'thorough' else 80000, 300000 %}
{% set steps_per_origin = 4 %}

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
shares as (
    select
        cycle_ends.*,
        {{ divide('cycle_ends.recency', 'sum(cycle_ends.recency * cycle_ends.known_steps) over ()') }} as share,
        (
            select greatest(sum(lifetimes.series_count), 1) from lifetimes
            where lifetimes.known_period <= cycle_ends.origin_period
                and lifetimes.last_period > cycle_ends.origin_period
        ) as series_count
    from cycle_ends
),

-- The sample is a fifth of the forecast's rows, so that fitting stays a small part of a build of any size.
rates as (
    select
        *,
        least(greatest(series_count * {{ horizon }} / 5, {{ fewest_rows }}), {{ most_rows }}) * share / series_count
            as row_rate
    from shares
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

-- The examples and their features keep this order, so a reader of one origin or range of products skips the rest.
select * from pairs
where training_steps > 0 or scored_steps > 0
order by origin, sku, store
