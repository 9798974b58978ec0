-- The distinct category, city, origin and date of the examples, for features that are the same for many series.
-- grain: category, city, origin, date

select
    series.category,
    series.city,
    examples.origin,
    examples.date,
    examples.origin_period,
    examples.period,
    examples.origin_cycle,
    examples.cycle,
    examples.step
from {{ ref('panel.examples') }} as examples
inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
group by all
