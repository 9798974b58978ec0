-- Each category's sales in each city, for every period up to as_of. Exposure is the number of series on sale, less
-- the share of the period that they lost. A series counts from its first sales line.
-- grain: category, city, date

with series as (select * from {{ ref('panel.series') }} where known_period <= last_period),

calendar as (select * from {{ ref('panel.calendar') }} where cycle <= 0),

lives as (select category, city, min(known_period) as first_period from series group by category, city),

changes as (
    select lives.category, lives.city, calendar.period, 0 as joined, 0 as units, 0 as lost
    from lives
    inner join calendar on lives.first_period <= calendar.period
    union all
    select category, city, known_period as period, 1 as joined, 0 as units, 0 as lost from series
    union all
    select category, city, last_period + 1 as period, -1 as joined, 0 as units, 0 as lost from series
    union all
    select series.category, series.city, history.period, 0 as joined, history.units, history.lost
    from {{ ref('panel.history') }} as history
    inner join series on history.series_id = series.series_id
    where history.period between series.known_period and series.last_period
),

totals as (
    select
        category,
        city,
        period,
        sum(units) as units,
        sum(lost) as lost,
        sum(sum(joined)) over (partition by category, city order by period) as series
    from changes
    group by category, city, period
)

select
    totals.category,
    totals.city,
    calendar.date,
    calendar.period,
    calendar.cycle,
    totals.units,
    greatest(0, totals.series - totals.lost) as exposure,
    cast(totals.series as integer) as series
from totals
inner join calendar on totals.period = calendar.period
