-- Each period's counterpart a year earlier: 52 weeks or 12 months back, but aligned on the feast around one that moves.
-- A week follows its middle day. Months stay put, since a month's season outweighs its feast.
-- grain: date
-- column date_then: It may lie before the calendar begins.
-- column is_feast: Whether the period is around a feast, and so was aligned on it.

with main_country as (
    select country from {{ ref('staging.store_places') }}
    group by country
    order by sum(weight) desc, country asc
    limit 1
),

feasts as (
    select
        occasion,
        date,
        {{ days_between('lag(date) over (partition by occasion order by date)', 'date') }} - 364 as moved,
        case occasion when 'black_friday' then -4 when 'easter' then -6 else -7 end as first_offset,
        case occasion when 'easter' then 7 else 6 end as last_offset
    from {{ ref('staging.occasions') }}
    where is_kept and country in (select main_country.country from main_country)
        and occasion in ('black_friday', 'easter', 'eid_al_fitr', 'eid_al_adha', 'lunar_new_year')
),

around as (select *, unnest(generate_series(first_offset, last_offset)) as days from feasts where moved is not null),

-- Ordinary days that would fall on last year's feast take the days that the feast has left, on their own weekday.
-- Those before Black Friday step back a week instead, because the days after it belong to Christmas.
claims as (
    select {{ add_days('date', 'days') }} as day, 364 + moved as days_back, abs(days) as distance from around
    union all
    select
        {{ add_days('date', 'days - moved') }} as day,
        364 - sign(moved) * 7 * case
            when occasion = 'black_friday' then -1 else ceil(greatest(abs(moved), 14) / 7)
        end as days_back,
        100 + abs(days) as distance
    from around
),

nearest as (
    select day, min_by(days_back, distance * 1000 + days_back) as days_back, min(distance) < 100 as is_feast
    from claims
    group by day
),

periods as (
    select date, day, month(day) * 100 + day(day) not between 103 and 1221 as is_year_end
    from (select date, {{ middle_of('date') }} as day from {{ ref('panel.calendar') }}) as middles
),

matched as (
    select
        periods.date,
        case
            when periods.is_year_end or {{ grain == 'month' }} then cast(periods.day - interval 1 year as date)
            else {{ add_days('periods.day', '-coalesce(nearest.days_back, 364)') }}
        end as day_then,
        {{ grain != 'month' }} and (periods.is_year_end or coalesce(nearest.is_feast, false)) as is_feast
    from periods
    left join nearest on periods.day = nearest.day
)

select date, {{ period_start('day_then') }} as date_then, {{ period_number('day_then') }} as period_then, is_feast
from matched
