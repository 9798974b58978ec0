-- The last date of the sales, if the export seems to have been taken before that day's trade was over: its time
-- stamps stop early or, without any, it sold a small part of what that weekday does.
-- grain: date
{% set least_minutes_early = 45 %}
{% set largest_share = 0.3 %}
{% set least_usual_units = 50 %}

with dates as (select * from {{ ref('staging.sales_dates') }}),

latest as (select * from dates where date = (select max(every.date) from dates as every)),

earlier as (
    select dates.*, {{ days_between('dates.date', 'latest.date') }} as age
    from dates
    cross join latest
    where {{ days_between('dates.date', 'latest.date') }} between 1 and 56
),

weekday as (
    select
        count(case when age % 7 = 0 then 1 end) as days,
        count(case when age % 7 <> 0 then 1 end) as other_days,
        min(case when age % 7 = 0 then units end) as least_units,
        median(case when age % 7 = 0 then last_minute end) as last_minute
    from earlier
),

-- Shops close earlier on some weekdays, so the same weekday is the measure once it has come often enough.
closings as (
    select earlier.last_minute
    from earlier
    cross join weekday
    where earlier.last_minute is not null and (earlier.age % 7 = 0 or weekday.days < 3)
),

usual as (select median(last_minute) as minute from closings),

closing as (
    select
        count(*) as days,
        max(usual.minute) as usual_minute,
        greatest({{ least_minutes_early }}, 5 * median(abs(closings.last_minute - usual.minute))) as leeway
    from closings
    cross join usual
),

judged as (
    select
        latest.date,
        latest.lines,
        weekday.other_days,
        latest.last_minute,
        closing.days >= 2
        and latest.last_minute < least(closing.usual_minute, weekday.last_minute) - closing.leeway as stops_early,
        (latest.last_minute is null or closing.days < 2) and weekday.days >= 3
        and weekday.least_units >= {{ least_usual_units }}
        and latest.units < {{ largest_share }} * weekday.least_units as sells_little
    from latest
    cross join weekday
    cross join closing
)

select date, lines, case when stops_early then last_minute end as last_minute
from judged
where (stops_early or sells_little) and other_days > 0
