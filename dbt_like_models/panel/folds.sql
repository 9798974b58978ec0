-- The origins that are forecast in full: fold 0 is the live forecast, and the rest are the backtest, newest first.
-- Folds do not overlap, so all of an older fold's outcomes are known at a newer one's origin.
-- grain: fold
{% set most_folds = 8 %}
{% set extra_fold_rows = 30000 %}
{% set horizon_cycles = (horizon / periods_per_cycle() | int) | round(method='ceil') | int %}

with calendar as (select * from {{ ref('panel.calendar') }} where ends_cycle and cycle <= 0),

-- A short history makes folds shorter than the horizon, so that half of it is left to learn from.
history as (
    select
        count(*) as cycles,
        cast(greatest(1, least({{ horizon_cycles }}, floor(count(*) / 4))) as integer) as fold_cycles
    from calendar
),

candidates as (
    select
        cast(round(-calendar.cycle / history.fold_cycles) as integer) as fold,
        calendar.last_day as origin,
        calendar.period as origin_period,
        calendar.cycle as origin_cycle,
        case
            when calendar.cycle = 0 then {{ horizon }}
            else least({{ horizon }}, history.fold_cycles * {{ periods_per_cycle() }})
        end as steps,
        (history.cycles + calendar.cycle) / history.cycles as share_known,
        (
            select count(*) from {{ ref('panel.series') }} as series
            where series.first_line <= calendar.last_day
        ) as series_count
    from calendar
    cross join history
    where calendar.cycle % history.fold_cycles = 0
        and (calendar.cycle = 0 or history.cycles + calendar.cycle >= greatest(2, history.cycles / 2))
),

-- Two folds of a large chain say enough. A small one needs more, and can afford them.
kept as (
    select * from candidates
    where fold <= 2
        or (fold <= {{ most_folds }} and share_known >= 2 / 3 and fold * steps * series_count <= {{ extra_fold_rows }})
)

select
    fold,
    origin,
    origin_period,
    origin_cycle,
    steps,
    case when fold <= 1 then origin else min(origin) over () end as fit_origin
from kept
