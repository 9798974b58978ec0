-- A straight line through the last sixteen weeks (six months by month), never below zero.
-- tags: neutral
-- materialized: view
{% set per_cycle = periods_per_cycle() %}

with looks as (
    select series_id, origin_cycle, periods_on_sale, unnest(generate_series(0, {{ cycles_in('long') }} - 1)) as age
    from {{ ref('panel.windows') }}
    where is_scored
),

points as (
    select
        looks.series_id,
        looks.origin_cycle,
        -(looks.age * {{ per_cycle }} + ({{ per_cycle }} - 1) / 2) as step,
        {{ divide('coalesce(cycles.units, 0)', per_cycle ~ ' - coalesce(cycles.lost, 0)') }} as rate
    from looks
    left join {{ ref('panel.cycles') }} as cycles
        on looks.series_id = cycles.series_id and looks.origin_cycle - looks.age = cycles.cycle
    where (looks.age + 1) * {{ per_cycle }} <= looks.periods_on_sale
),

lines as (
    select
        series_id,
        origin_cycle,
        avg(step) as middle,
        avg(rate) as rate,
        {{ divide('covar_pop(step, rate)', 'var_pop(step)') }} as slope
    from points
    where rate is not null
    group by series_id, origin_cycle
)

select
    examples.series_id,
    examples.example_number,
    examples.exposure * greatest(0, lines.rate + coalesce(lines.slope, 0) * (examples.step - lines.middle)) as units
from {{ ref('panel.examples') }} as examples
inner join lines on examples.series_id = lines.series_id and examples.origin_cycle = lines.origin_cycle
where examples.is_scored
