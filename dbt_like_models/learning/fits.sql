-- The origins at which there is enough history to fit a model, each with the share of its examples to use.
-- grain: fit_origin
{% set fewest_examples = 150 %}
{% set fewest_cycles = 5 %}
{% set backtest_examples = 45000 if preset == 'thorough' else 30000 %}

with examples as (
    select period, count(*) as examples
    from {{ ref('panel.examples') }}
    where is_training
    group by period
),

known as (
    select
        folds.origin as fit_origin,
        folds.origin_period,
        folds.fold,
        sum(examples.examples) as examples,
        folds.origin_cycle - (select min(calendar.cycle) from {{ ref('panel.calendar') }} as calendar) + 1 as cycles
    from {{ ref('panel.folds') }} as folds
    inner join examples on folds.origin_period >= examples.period
    where folds.origin = folds.fit_origin
    group by folds.origin, folds.origin_period, folds.origin_cycle, folds.fold
)

select
    fit_origin,
    origin_period,
    cycles / {{ cycles_per_year() }} as years,
    case when fold = 0 then 1 else least(1, greatest(0.3, {{ backtest_examples }} / examples)) end as share
from known
where examples >= {{ fewest_examples }} and cycles >= {{ fewest_cycles }} and {{ trains }}
