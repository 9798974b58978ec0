-- The product's age in days, a weight for newness that halves every four weeks, and the days to its end.
-- Without a release date, its first sales line counts, unless that is so early that the product may be older.
-- grain: sku, origin, date
{% set reach = 182 %}
{% set day = middle_of('dates.date') %}

with first_lines as (
    select series.sku, min(series.first_line) as day
    from {{ ref('panel.series') }} as series
    cross join {{ ref('staging.span') }} as span
    group by series.sku, span.first_day
    having {{ days_between('span.first_day', 'min(series.first_line)') }} >= 56
),

dates as (select distinct sku, origin, date from {{ ref('panel.examples') }}),

{% set born = 'coalesce(products.release_date, case when first_lines.day <= dates.origin then first_lines.day end)' %}
lives as (
    select
        dates.*,
        {{ days_between(born, day) }} as age,
        {{ days_between(day, 'products.end_date') }} as days_to_end
    from dates
    left join {{ ref('staging.products') }} as products on dates.sku = products.sku
    left join first_lines on dates.sku = first_lines.sku
)

select
    sku,
    origin,
    date,
    case when age < 0 then 0 else age end as age,
    case when age <= {{ reach }} then pow(0.5, greatest(age, 0) / 28) else 0 end as newness,
    case when days_to_end <= {{ reach }} then greatest(days_to_end, 0) else {{ reach }} end as days_to_end
from lives
