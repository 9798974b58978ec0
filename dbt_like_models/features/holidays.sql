-- Public holidays where the store is: the share of the period's days that are off there and across the chain, which
-- holiday it is, and the days to the next and since the last.
-- grain: country, region, date
-- requires: staging.holidays
{% set reach = 14 %}

with holidays as (select * from {{ ref('staging.holidays') }}),

days as (select * from {{ ref('panel.days') }}),

places as (select distinct country, region from holidays),

typed as (
    select
        *,
        case
            when month(date) = 12 and day(date) between 24 and 26 or name like '%Christmas%' then 'christmas'
            when name like '%Easter%' or name like '%Good Friday%' or name like '%Maundy%' then 'easter'
            when name like '%Eid al-%' then 'eid'
            when name like '%New Year%' then 'new_year'
            when is_national then 'national'
            else 'regional'
        end as type
    from holidays
),

chain as (
    select
        dates.date,
        {{ divide('sum(case when off.date is not null then stores.weight end)', 'sum(stores.weight)') }} as off
    from (select distinct date from holidays) as dates
    inner join {{ ref('staging.store_places') }} as stores on dates.date between stores.first_day and stores.last_day
    left join holidays as off on {{ same(['country', 'region'], 'stores', 'off') }} and dates.date = off.date
    group by dates.date
),

near as (
    select
        country,
        region,
        day,
        min(case when days >= 0 then days end) as days_to,
        -max(case when days <= 0 then days end) as days_since
    from (
        select country, region, days, {{ add_days('date', '-days') }} as day
        from (select *, unnest(generate_series(-{{ reach }}, {{ reach }})) as days from holidays) as spread
    ) as around
    group by country, region, day
)

select
    places.country,
    places.region,
    days.date,
    count(typed.date) / count(*) as is_holiday,
    coalesce(min_by(typed.type, typed.date), 'none') as type,
    coalesce(min_by(typed.name, typed.date), 'none') as name,
    avg({{ summable('coalesce(chain.off, 0)') }}) as chain_off,
    coalesce(min(near.days_to), {{ reach }}) as days_to,
    coalesce(min(near.days_since), {{ reach }}) as days_since
from places
cross join days
left join typed on {{ same(['country', 'region'], 'places', 'typed') }} and days.day = typed.date
left join near on {{ same(['country', 'region'], 'places', 'near') }} and days.day = near.day
left join chain on days.day = chain.date
group by places.country, places.region, days.date
