{#
    Features of the days around events, for each period and each combination of `keys` that has one within a week.
    A null city means every city. Further columns are those of the nearest event, and a city's own beats the chain's.
#}
{% macro around_events(keys) -%}
{%- set events = ref('staging.events') -%}
{%- set by = keys | join(', ') -%}
{%- set named = columns(events) | reject('in', ['date', 'city', 'sku']) | map('identifier') | list -%}
with events as (
    select * from {{ events }} where sku is {{ 'not ' if 'sku' in keys }}null
),

targets as (
    select distinct {{ by }} from {{ ref('panel.series') }}
),

reached as (
    {% for is_local in [true, false] -%}
    select
        targets.{{ keys | join(', targets.') }},
        events.date,
        events.event,
        events.city as event_city,
        {{ 0 if is_local else 1 }} as is_general
    from events
    inner join targets on {{ same(keys if is_local else keys | reject('eq', 'city') | list, 'events', 'targets') }}
    where events.city is {{ 'not ' if is_local }}null
    {{ 'union all' if is_local }}
    {% endfor %}
),

spread as (
    select *, unnest(generate_series(-7, 7)) as days_after from reached
),

ranked as (
    select
        spread.*,
        days.date as period_date,
        row_number() over (
            partition by {{ by }}, days.day
            order by abs(spread.days_after), spread.is_general, spread.days_after, spread.event
        ) as rank_in_day,
        row_number() over (
            partition by {{ by }}, days.date
            order by abs(spread.days_after), spread.is_general, spread.days_after, spread.event, spread.date
        ) as rank_in_period
    from spread
    inner join {{ ref('panel.days') }} as days on {{ add_days('spread.date', 'spread.days_after') }} = days.day
),

shares as (
    select
        {{ by }},
        period_date,
        count(case when days_after = 0 then 1 end) as days_on,
        sum(pow(0.5, abs(days_after))) as weights
    from ranked
    where rank_in_day = 1
    group by {{ by }}, period_date
)

select
    ranked.{{ keys | join(', ranked.') }},
    calendar.date,
    shares.days_on / calendar.days as is_on,
    shares.weights / calendar.days as weight,
    ranked.days_after,
    events.{{ named | join(', events.') }}
from ranked
inner join shares on {{ same(keys + ['period_date'], 'ranked', 'shares') }}
inner join {{ ref('panel.calendar') }} as calendar on ranked.period_date = calendar.date
inner join events
    on {{ same(['date', 'event'] + keys | reject('eq', 'city') | list, 'ranked', 'events') }}
        and ranked.event_city is not distinct from events.city
where ranked.rank_in_period = 1
{%- endmacro %}
