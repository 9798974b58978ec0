-- The weather as known at each origin, from a little before its last cycle to the end of its horizon.
-- Within the live forecast's reach that is the forecast issued by then or, where there is none, what was observed.
-- Further out it is the usual weather, or in a first year that of the weeks before the origin.
-- One row per city, origin and date.
-- requires: weather.observed
{% set lead_in = periods_per_cycle() | int + 3 %}
{% set recent = periods_in('short') | int %}

with calendar as (select * from {{ ref('panel.calendar') }}),

observed as (select * from {{ ref('weather.observed') }}),

issued as (select * from {{ ref('weather.issued') }}),

archives as (select distinct city, origin from issued),

origins as (
    select
        {{ mean_weather('observed') }}
        observed.city,
        calendar.last_day as origin,
        calendar.period as origin_period,
        calendar.cycle as origin_cycle
    from calendar
    inner join observed on observed.period between calendar.period - {{ recent - 1 }} and calendar.period
    where calendar.ends_cycle and calendar.cycle <= 0
    group by observed.city, calendar.last_day, calendar.period, calendar.cycle
),

steps as (
    select *, cast(unnest(generate_series({{ 1 - lead_in }}, {{ horizon }})) as integer) as step
    from origins
),

dated as (
    select
        steps.*,
        calendar.date,
        calendar.period,
        {{ days_between('steps.origin', 'calendar.last_day') }} <= reach.days as is_in_reach,
        steps.step <= 0 or steps.origin_cycle = 0 or archives.city is null as may_observe
    from steps
    inner join calendar on steps.origin_period + steps.step = calendar.period
    cross join {{ ref('panel.weather_reach') }} as reach
    left join archives on {{ same(['city', 'origin'], 'steps', 'archives') }}
)

select
    {% call(name, column, type) each_weather_column() %}
    {% set usual = 'coalesce(usual.%s, dated.%s)' % (column, column) if type == 'DOUBLE' else 'null' %}
    coalesce(
        case when dated.is_in_reach then issued.{{ column }} end,
        case when dated.is_in_reach and dated.may_observe then observed.{{ column }} end,
        {{ usual }}
    ) as {{ column }},
    {{ usual }} as {{ (name ~ ' usual') | identifier }},
    {% endcall %}
    dated.city,
    dated.origin,
    dated.date,
    dated.step,
    case
        when dated.is_in_reach and issued.city is not null then 'issued'
        when dated.is_in_reach and dated.may_observe and observed.city is not null then 'observed'
        else 'usual'
    end as basis
from dated
left join issued on {{ same(['city', 'origin', 'period'], 'dated', 'issued') }}
left join observed on {{ same(['city', 'period'], 'dated', 'observed') }}
left join {{ ref('weather.usual') }} as usual on {{ same(['city', 'period'], 'dated', 'usual') }}
