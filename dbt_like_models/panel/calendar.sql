-- Every period from the first sale to the end of the horizon. Cycle 0 ends on as_of.
-- grain: date

with days as (
    select
        {{ each_day(period_start('first_day'), add_days('as_of', horizon * (days_per_period() | int + 1))) }} as date,
        {{ period_number('as_of') }} as live_period
    from {{ ref('staging.span') }}
),

periods as (
    select
        date,
        {{ period_end('date') }} as last_day,
        {{ period_number('date') }} as period,
        {{ period_number('date') }} - live_period as offset_from_live
    from days
    where date = {{ period_start('date') }}
)

select
    date,
    last_day,
    {{ days_between('date', 'last_day') }} + 1 as days,
    period,
    cast(ceil(offset_from_live / {{ periods_per_cycle() }}) as integer) as cycle,
    offset_from_live % {{ periods_per_cycle() }} = 0 as ends_cycle
from periods
where offset_from_live <= {{ horizon }}
