-- How much of a category's recent sales is left once the peaks that have passed, such as Black Friday, are cut off.
-- A rise that still holds in the latest cycle is not a peak.
-- grain: category, origin_cycle

with cycles as (
    select *, {{ divide('units', 'exposure') }} as rate
    from {{ ref('panel.category_cycles') }}
),

past as (
    select cycles.*, origins.cycle as origin_cycle, origins.cycle - cycles.cycle as age
    from cycles as origins
    inner join cycles
        on origins.category = cycles.category
            and cycles.cycle between origins.cycle - {{ cycles_in('long') }} + 1 and origins.cycle
),

ceilings as (
    select category, origin_cycle, 1.1 * greatest(median(rate), max(case when age = 0 then rate end)) as rate
    from past
    group by category, origin_cycle
),

-- Chance alone makes small counts stand out, so they get three standard deviations of room.
excesses as (
    select
        past.category,
        past.origin_cycle,
        past.age,
        {{ summable('greatest(0, past.units - ceilings.rate * past.exposure - 3 * sqrt(past.units) - 10)') }} as units
    from past
    inner join ceilings on past.category = ceilings.category and past.origin_cycle = ceilings.origin_cycle
),

windows as (
    select
        category,
        origin_cycle,
        sum(case when age < {{ cycles_in('short') }} then units else 0 end) as short_units,
        sum(units) as long_units,
        sum(units) as year_units
    from excesses
    group by category, origin_cycle
)

select
    windows.category,
    windows.origin_cycle,
    1 - coalesce({{ divide(tapered('windows', 'units'), tapered('cycles', 'units')) }}, 0) as usual_share
from windows
inner join cycles on windows.category = cycles.category and windows.origin_cycle = cycles.cycle
