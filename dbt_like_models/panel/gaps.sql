-- Stretches in which the whole chain has no sales line though it usually would: the data is missing, not zero.
-- grain: first_day
{% set spacing = sales_spacing() %}
{% set row_days = {'day': 1, 'week': 7, 'month': 30}[spacing] %}

with span as (select * from {{ ref('staging.span') }}),

folds as (select * from {{ ref('panel.folds') }}),

row_dates as (
    select distinct {{ period_start('date', spacing) }} as date
    from {{ ref('staging.sales_days') }}
),

-- What follows each row, which is most often nothing.
silences as (
    select
        row_dates.date,
        {{ add_days(period_end('row_dates.date', spacing), 1) }} as first_day,
        coalesce({{ add_days('lead(row_dates.date) over (order by row_dates.date)', -1) }}, span.as_of) as last_day,
        span.as_of
    from row_dates
    cross join span
),

-- How often a row had come by each origin, leaving out the longest silence, which may be the gap itself.
{% set days_so_far = days_between('silences.first_day', 'least(silences.last_day, folds.origin)') ~ ' + 1' %}
habits as (
    select
        folds.origin,
        count(*) as rows,
        count(*) / (count(*) + (sum({{ days_so_far }}) - max({{ days_so_far }})) / {{ row_days }}) as regularity
    from folds
    inner join silences on folds.origin >= silences.date
    group by folds.origin
),

-- A silence is judged at the first origin to see it, so that later sales cannot change a backtest.
judged as (
    select
        silences.first_day,
        silences.last_day,
        {{ days_between('silences.first_day', 'silences.last_day') }} + 1 as days,
        silences.last_day = silences.as_of and {{ as_of is not none }} as is_trailing,
        min_by(habits.rows, habits.origin) as rows,
        min_by(habits.regularity, habits.origin) as regularity
    from silences
    inner join habits on silences.first_day <= habits.origin
    where silences.first_day <= silences.last_day
    group by silences.first_day, silences.last_day, silences.as_of
),

-- A chain that never opens on Sundays misses nothing when as_of is one.
{% set age = days_between('row_dates.date', 'judged.first_day') %}
weighed as (
    select
        judged.*,
        judged.rows < 20 or exists (
            select 1 from row_dates
            where {{ age }} between 1 and 28 and (28 - {{ age }}) % 7 < judged.days
        ) as has_trading_day
    from judged
)

select first_day, last_day, days, is_trailing
from weighed
{% if spacing == 'day' %}
where days * regularity >= 10 or (regularity >= 0.8 and is_trailing and has_trading_day)
{% else %}
where regularity >= 0.9 and (days >= 14 or is_trailing)
{% endif %}
