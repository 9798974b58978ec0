-- Days on which a series is planned not to sell: closures, and the rest of its first and last periods.
-- One row per series and day. It is large, and its parts cannot overlap, so it declares no grain to check.
{% set plan = ref('staging.plan') %}

with series as (select * from {{ ref('panel.series') }}),

calendar as (select * from {{ ref('panel.calendar') }}),

openings as (
    select sku, store, open, {{ each_day('date', 'last_day') }} as day
    from {{ plan }}
    where open is not null
),

days as (
    select series.series_id, {{ each_day('calendar.date', add_days('series.first_day', -1)) }} as day
    from series
    inner join calendar on series.first_period = calendar.period

    union all

    {% set off_sale_from = 'greatest(series.first_day, ' ~ add_days('series.last_day', 1) ~ ')' %}
    select series.series_id, {{ each_day(off_sale_from, 'calendar.last_day') }} as day
    from series
    inner join calendar on series.last_period = calendar.period

    -- The more specific row wins. Between a store's row and a product's, a closure does.
    {% set stronger = [] %}
    {% call(keys, pattern) each_pattern(plan, 'open is not null') %}
    union all

    select series.series_id, closures.day
    from (select * from openings where open = 0 and {{ has_pattern(keys) }}) as closures
    inner join series on {{ same(keys, 'closures', 'series') }}
    where closures.day between series.first_day and series.last_day
        {% for other_keys in stronger %}
        and not exists (
            select 1 from openings
            where openings.day = closures.day and {{ has_pattern(other_keys) }}
                and {{ same(other_keys, 'openings', 'series') }}
                and (openings.open = 0 or {{ other_keys | length > keys | length }})
        )
        {% endfor %}
    {{ stronger.append(keys) or '' }}
    {% endcall %}
)

select days.series_id, days.day, calendar.period
from days
inner join calendar on {{ period_start('days.day') }} = calendar.date
