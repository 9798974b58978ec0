-- The history summed by cycle, which is all that most windows need: one row per series_id and cycle.
select
    series_id,
    cycle,
    sum(units) as units,
    sum(lost) as lost,
    sum(units * units) as squares,
    count(case when units > 0 then 1 end) as selling_periods,
    max(case when units > 0 then period end) as last_selling_period
from {{ ref('panel.neutral_history') }}
group by series_id, cycle
