-- Stretches in which the whole chain has no sales line though it usually would: the data is missing, not zero.
-- grain: first_day
{% set spacing = query('select spacing from ' ~ ref('staging.span'))[0].spacing %}
{% set row_days = {'day': 1, 'week': 7, 'month': 30}[spacing] %}

with span as (select * from {{ ref('staging.span') }}),

rows_dates as (
    select distinct {{ period_start('date', spacing) }} as date
    from {{ ref('staging.sales_days') }}
),

silences as (
    select
        {{ add_days(period_end('rows_dates.date', spacing), 1) }} as first_day,
        coalesce({{ add_days('lead(rows_dates.date) over (order by rows_dates.date)', -1) }}, span.as_of) as last_day,
        span.as_of
    from rows_dates
    cross join span
),

measured as (
    select *, {{ days_between('first_day', 'last_day') }} + 1 as days
    from silences
),

-- How often a row comes, leaving out the longest silence, which may be the gap itself.
habit as (
    select count(*) / (count(*) + (sum(days) - max(days)) / {{ row_days }}) as regularity
    from measured
)

select measured.first_day, measured.last_day, measured.days, measured.last_day = measured.as_of as is_trailing
from measured
cross join habit
where measured.days > 0 and (
    {% if spacing == 'day' %}
    measured.days * habit.regularity >= 10 or (measured.last_day = measured.as_of and habit.regularity >= 0.8)
    {% else %}
    habit.regularity >= 0.9 and (measured.days >= 14 or measured.last_day = measured.as_of)
    {% endif %}
)
