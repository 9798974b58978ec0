-- Each signal as known at the origin: its latest value, and for a number its recent mean over its longer one.
-- A signal holds until its next row. A store's own rows win over the chain's.
-- grain: store, origin
-- requires: staging.signals
{% set signals = ref('staging.signals') %}
{% set skipped = ['date', 'store'] %}

with calendar as (select * from {{ ref('panel.calendar') }} where cycle <= 0),

start as (select min(date) as date, min(cycle) as cycle from calendar),

-- Rows from before the first sale still hold then. The chain's rows go by the store ''.
cycles as (
    select
        {% call(name, type) each_filled_column(signals, skipped) %}
        {% set column = 'signals.' ~ name | identifier %}
        {% set latest = (name ~ ' latest') | identifier %}
        max_by({{ column }}, case when {{ column }} is not null then signals.date end) as {{ latest }},
        {% if type == 'DOUBLE' %}
        avg({{ summable(column) }}) as {{ (name ~ ' mean') | identifier }},
        {% endif %}
        {% endcall %}
        coalesce(signals.store, '') as store,
        calendar.cycle
    from {{ signals }} as signals
    cross join start
    inner join calendar on {{ period_start('greatest(signals.date, start.date)') }} = calendar.date
    group by coalesce(signals.store, ''), calendar.cycle
),

grid as (
    select stores.store, calendar.cycle
    from (select distinct store from cycles) as stores
    cross join calendar
    where calendar.ends_cycle
),

known as (
    select
        {% call(name, type) each_filled_column(signals, skipped) %}
        {% set latest = (name ~ ' latest') | identifier %}
        last_value(cycles.{{ latest }} ignore nulls) over so_far as {{ latest }},
        {% if type == 'DOUBLE' %}
        {% set mean = 'avg(%s)' % summable('cycles.' ~ (name ~ ' mean') | identifier) %}
        {{ divide(mean ~ ' over short_run', mean ~ ' over long_run') }} as {{ (name ~ ' trend') | identifier }},
        {% endif %}
        {% endcall %}
        grid.store,
        grid.cycle
    from grid
    left join cycles on {{ same(['store', 'cycle'], 'grid', 'cycles') }}
    window
        so_far as (partition by grid.store order by grid.cycle),
        short_run as (so_far rows {{ cycles_in('short') | int - 1 }} preceding),
        long_run as (so_far rows {{ cycles_in('long') | int - 1 }} preceding)
),

origins as (select distinct store, origin, origin_cycle from {{ ref('panel.origins') }})

select
    {% call(name, type) each_filled_column(signals, skipped) %}
    {% for measure in (['latest', 'trend'] if type == 'DOUBLE' else ['latest']) %}
    {% set column = (name ~ ' ' ~ measure) | identifier %}
    coalesce(own.{{ column }}, chain.{{ column }}) as {{ (name ~ '_' ~ measure) | identifier }},
    {% endfor %}
    {% endcall %}
    origins.store,
    origins.origin
from origins
left join known as own on origins.store = own.store and origins.origin_cycle = own.cycle
left join known as chain on chain.store = '' and origins.origin_cycle = chain.cycle
