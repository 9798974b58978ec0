-- The periods in which a series lacked stock. `lost_days` are those lost to that alone, and `in_stock` is the share
-- of its open days that was left. One row per series_id and period.
-- tags: compared
-- skip_unless: panel.stock_outs

with closed as (select * from {{ ref('panel.closed_days') }}),

closures as (select series_id, period, count(*) as days from closed group by series_id, period),

periods as (
    select series.series_id, calendar.period, calendar.days, sum(outs.lost) as lost_days
    from {{ ref('panel.stock_outs') }} as outs
    inner join {{ ref('panel.series') }} as series on {{ same(['sku', 'store'], 'outs', 'series') }}
    inner join {{ ref('panel.calendar') }} as calendar on {{ period_start('outs.date') }} = calendar.date
    left join closed on series.series_id = closed.series_id and outs.date = closed.day
    left join {{ ref('panel.gaps') }} as gaps on outs.date between gaps.first_day and gaps.last_day
    where closed.day is null and gaps.first_day is null
    group by series.series_id, calendar.period, calendar.days
)

select
    periods.series_id,
    periods.period,
    periods.lost_days,
    1 - periods.lost_days / (periods.days - coalesce(closures.days, 0)) as in_stock
from periods
left join closures on {{ same(['series_id', 'period'], 'periods', 'closures') }}
