-- How each weekday compares with the whole week in each store, over the long window before an origin.
-- grain: store, origin_cycle, weekday

with days as (
    select
        series.store,
        history.cycle,
        history.period % 7 as weekday,
        sum(history.units) as units,
        sum(history.lost) as lost
    from {{ ref('panel.neutral_history') }} as history
    inner join {{ ref('panel.series') }} as series on history.series_id = series.series_id
    inner join {{ ref('panel.calendar') }} as known on series.known_period = known.period
    where history.cycle >= known.cycle and history.period <= series.last_period and {{ grain == 'day' }}
    group by series.store, history.cycle, history.period % 7
),

origins as (select distinct store, origin_cycle from {{ ref('panel.origins') }}),

weekdays as (select unnest(generate_series(0, 6)) as weekday),

looks as (
    select *, origin_cycle - unnest(generate_series(0, {{ cycles_in('long') }} - 1)) as cycle
    from origins
),

sums as (
    select looks.store, looks.origin_cycle, days.weekday, sum(days.units) as units, sum(days.lost) as lost
    from looks
    inner join days on looks.store = days.store and looks.cycle = days.cycle
    group by looks.store, looks.origin_cycle, days.weekday
),

-- The units that a weekday would have had if all were alike.
even as (
    select
        origins.store,
        origins.origin_cycle,
        weekdays.weekday,
        sums.units,
        least(1, 100 * {{ divide('stores.long_units', 'stores.long_exposure') }}) as strength,
        {{ divide('stores.long_units', 'stores.long_exposure') }}
        * greatest(0, (stores.long_exposure + stores.long_lost) / 7 - coalesce(sums.lost, 0)) as even_units
    from origins
    cross join weekdays
    inner join {{ ref('panel.store_cycles') }} as stores
        on origins.store = stores.store and origins.origin_cycle = stores.cycle
    left join sums on {{ same(['store', 'origin_cycle'], 'origins', 'sums') }} and weekdays.weekday = sums.weekday
    where stores.long_units > 0 and {{ grain == 'day' }}
)

select store, origin_cycle, weekday, {{ shrink('units', 'even_units', 1, '20 * strength') }} as multiple
from even
