-- For each origin and date, the period that stands for it a year earlier, aligned on the feasts.
-- Where that is still unknown at the origin, it is whole years further back.
-- grain: origin, date
{% set year = cycles_per_year() | int * periods_per_cycle() | int %}

with dates as (
    select distinct origin, date, origin_period, period, step from {{ ref('panel.category_examples') }}
),

aligned as (
    select
        dates.origin,
        dates.date,
        dates.period,
        last_year.is_feast,
        case
            when last_year.period_then <= dates.origin_period then last_year.period_then
            else dates.period - {{ years_back('dates.step') }} * {{ year }}
        end as period_then
    from dates
    inner join {{ ref('panel.last_year') }} as last_year on dates.date = last_year.date
)

select aligned.*, calendar.cycle as cycle_then
from aligned
inner join {{ ref('panel.calendar') }} as calendar on aligned.period_then = calendar.period
