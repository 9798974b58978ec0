-- The days that shops trade on. Each flag is the share of the period's days. `occasion` names the nearest one in the
-- period or in the week after it.
-- grain: country, date
{% set reach = 7 %}
{% set flags = {
    'black_friday': "occasion = 'black_friday' and days_to = 0",
    'cyber_weekend': "occasion = 'cyber_monday' and days_to <= 2",
    'before_christmas': "occasion = 'christmas' and days_to >= 2",
    'christmas_rush': "occasion = 'christmas' and days_to between 2 and 8",
    'before_feast': "occasion in ('easter', 'eid_al_fitr', 'eid_al_adha', 'lunar_new_year') and is_kept and days_to > 0",
} %}

with occasions as (select * from {{ ref('staging.occasions') }}),

run_ups as (
    select *, unnest(generate_series(0, case when occasion = 'christmas' then 28 else {{ reach }} end)) as days_to
    from occasions
),

-- Where two are as near, one that the country keeps wins, and then the first by name.
ranked as (
    select
        *,
        {{ add_days('date', '-days_to') }} as day,
        case when days_to <= {{ reach }} then concat(days_to, case when is_kept then 0 else 1 end, occasion) end as rank
    from run_ups
),

marked as (
    select
        country,
        day,
        {% for name, condition in flags.items() %}
        max(case when {{ condition }} then 1 else 0 end) as {{ name }},
        {% endfor %}
        min(rank) as rank,
        min(days_to) as days_to
    from ranked
    group by country, day
)

select
    countries.country,
    days.date,
    {% for name in flags %}
    avg(coalesce(marked.{{ name }}, 0)) as {{ name }},
    {% endfor %}
    coalesce(substring(min(marked.rank), 3), 'none') as occasion,
    least(coalesce(min(marked.days_to), {{ reach + 1 }}), {{ reach + 1 }}) as days_to_occasion
from (select distinct country from occasions) as countries
cross join {{ ref('panel.days') }} as days
left join marked on countries.country = marked.country and days.day = marked.day
group by countries.country, days.date
