-- How the category sold on the date's counterpart a year earlier, against its weekday and its week, so that only
-- what was special about the day is left. That is more likely to come again on a feast.
-- grain: category, origin, date
-- requires: panel.second_year

with days as (
    select category, period, cycle, sum(units) as units, sum(exposure) as exposure
    from {{ ref('panel.neutral_category_sales') }}
    where {{ grain == 'day' }}
    group by category, period, cycle
    having sum(exposure) > 0
),

-- Only earlier weeks, since later ones may be unknown at the origin.
usual as (
    select
        *,
        exposure * {{ divide('sum(units) over weekdays', 'sum(exposure) over weekdays') }} as usual_units
    from days
    window weekdays as (
        partition by category, period % 7 order by cycle
        range between {{ cycles_in('medium') }} preceding and 1 preceding
    )
),

compared as (
    select
        category,
        period,
        (units + 20) / (
            20 + usual_units * {{ divide('sum(units) over week', 'sum(usual_units) over week') }}
        ) as factor
    from usual
    window week as (partition by category, cycle)
),

dates as (select distinct category, origin, date from {{ ref('panel.category_examples') }})

select
    dates.category,
    dates.origin,
    dates.date,
    case when counterparts.is_feast then pow(compared.factor, 0.7) end as feast_multiplier,
    case when not counterparts.is_feast then pow(compared.factor, 0.25) end as ordinary_multiplier
from dates
inner join {{ ref('panel.counterparts') }} as counterparts on {{ same(['origin', 'date'], 'dates', 'counterparts') }}
inner join compared on dates.category = compared.category and counterparts.period_then = compared.period
