-- The days that shops trade on, in each country of the stores: the movable feasts, and those that follow a rule.
-- Where a country has no rule of its own, Mother's Day is May's second Sunday and Father's Day is June's third.
-- grain: country, occasion, date
{% macro on(month, day) %}make_date(year, {{ month }}, {{ day }}){% endmacro %}
{% macro sunday_from(month, day) %}{{ weekday_from('year', month, day, 6) }}{% endmacro %}

with feasts as (select * from {{ ref('staging.feasts') }}),

years as (
    select distinct feasts.country, places.country_code as code, feasts.date as easter, year(feasts.date) as year
    from feasts
    inner join {{ ref('staging.places') }} as places on feasts.country = places.country
    where feasts.feast = 'easter'
),

ruled as (
    select
        country,
        {{ weekday_from('year', 11, 23, 4) }} as black_friday,
        {{ add_days(weekday_from('year', 11, 23, 4), 3) }} as cyber_monday,
        {{ on(12, 25) }} as christmas,
        {{ on(2, 14) }} as valentines_day,
        {{ on(11, 11) }} as singles_day,
        case
            when code in ('GB', 'IE') then {{ add_days('easter', -21) }}
            when code in ('ES', 'PT', 'HU', 'LT', 'RO') then {{ sunday_from(5, 1) }}
            -- France gives way to Pentecost.
            when code = 'FR' and {{ sunday_from(5, 25) }} = {{ add_days('easter', 49) }} then {{ sunday_from(6, 1) }}
            when code in ('FR', 'SE') then {{ sunday_from(5, 25) }}
            when code = 'NO' then {{ sunday_from(2, 8) }}
            when code = 'AR' then {{ sunday_from(10, 15) }}
            when code = 'PL' then {{ on(5, 26) }}
            when code = 'MX' then {{ on(5, 10) }}
            when code = 'KR' then {{ on(5, 8) }}
            when code in ('AE', 'SA', 'EG', 'KW', 'QA') then {{ on(3, 21) }}
            else {{ sunday_from(5, 8) }}
        end as mothers_day,
        case
            when code = 'DE' then {{ add_days('easter', 39) }}
            when code in ('IT', 'ES', 'PT', 'HR') then {{ on(3, 19) }}
            when code in ('CH', 'LT') then {{ sunday_from(6, 1) }}
            when code in ('AT', 'BE') then {{ sunday_from(6, 8) }}
            when code in ('SE', 'NO', 'FI', 'EE', 'IS') then {{ sunday_from(11, 8) }}
            when code in ('AU', 'NZ') then {{ sunday_from(9, 1) }}
            when code = 'BR' then {{ sunday_from(8, 8) }}
            when code = 'DK' then {{ on(6, 5) }}
            when code = 'PL' then {{ on(6, 23) }}
            when code = 'KR' then {{ on(5, 8) }}
            else {{ sunday_from(6, 15) }}
        end as fathers_day
    from years
)

select country, feast as occasion, date, is_kept from feasts
{% for name in [
    'black_friday', 'cyber_monday', 'christmas', 'valentines_day', 'singles_day', 'mothers_day', 'fathers_day'
] %}
union all
select country, '{{ name }}' as occasion, {{ name }} as date, true as is_kept from ruled
{% endfor %}
