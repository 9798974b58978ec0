-- What sold a year before the date, as a multiple of today's level, and how the level has grown in a year:
-- for the series, and pooled over its style and its category.
-- grain: sku, store, origin, date
{% set year = cycles_per_year() %}
{% set per_cycle = periods_per_cycle() %}

with examples as (
    select
        examples.*,
        series.style,
        series.category,
        examples.cycle - {{ years_back('examples.step') }} * {{ year }} as cycle_then,
        series.first_period <= examples.period - ({{ years_back('examples.step') }} * {{ year }} + 1) * {{ per_cycle }} + 1 as was_on_sale
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
    where {{ has_rows(ref('panel.calendar'), 'cycle <= %d' % (horizon / per_cycle | int - year | int + 1)) }}
),

factors as (
select
    examples.sku,
    examples.store,
    examples.origin,
    examples.date,
    {% for name, offset in [('before', -1), ('same', 0), ('after', 1)] %}
    case when examples.was_on_sale and examples.cycle_then + {{ offset }} <= examples.origin_cycle then
        {{ shrink(name ~ '_cycle.units', per_cycle ~ ' - coalesce(' ~ name ~ '_cycle.lost, 0)', 'levels.level', '10 * levels.strength') }} / levels.level
    end as {{ name }}_factor,
    {% endfor %}
    case when windows.prior_exposure > 0 then
        {{ shrink('windows.long_units', 'windows.long_exposure', 'levels.level', '10 * levels.strength') }}
        / {{ shrink('windows.prior_units', 'windows.prior_exposure', 'levels.level', '10 * levels.strength') }}
    end as growth_factor,
    case when windows.prior_exposure > 0 then
        {{ shrink('windows.short_units', 'windows.short_exposure', 'levels.level', '10 * levels.strength') }}
        / {{ shrink('windows.prior_short_units', 'windows.prior_short_exposure', 'levels.level', '10 * levels.strength') }}
    end as short_growth_factor,
    {% for pool in ['style', 'category'] %}
    {% set base = 'nullif(coalesce(' ~ tapered_rate(pool ~ '_prior') ~ ', ' ~ tapered_rate(pool ~ '_now') ~ '), 0)' %}
    case when {{ pool }}_then.exposure > 0 then
        {{ shrink(pool ~ '_then.units', pool ~ '_then.exposure', base, '10 * levels.strength') }} / {{ base }}
    end as {{ pool }}_factor{{ ',' if not loop.last }}
    {% endfor %}
from examples
inner join {{ ref('panel.windows') }} as windows
    on examples.series_id = windows.series_id and examples.origin_cycle = windows.origin_cycle
inner join {{ ref('panel.levels') }} as levels
    on examples.series_id = levels.series_id and examples.origin_cycle = levels.origin_cycle
{% for name, offset in [('before', -1), ('same', 0), ('after', 1)] %}
left join {{ ref('panel.cycles') }} as {{ name }}_cycle
    on examples.series_id = {{ name }}_cycle.series_id and examples.cycle_then + {{ offset }} = {{ name }}_cycle.cycle
{% endfor %}
{% for pool, cycles in [('style', ref('panel.style_cycles')), ('category', ref('panel.category_cycles'))] %}
{% for name, cycle in [('then', 'examples.cycle_then'), ('now', 'examples.origin_cycle'), ('prior', 'examples.origin_cycle - ' ~ year)] %}
left join {{ cycles }} as {{ pool }}_{{ name }}
    on examples.{{ pool }} = {{ pool }}_{{ name }}.{{ pool }} and {{ cycle }} = {{ pool }}_{{ name }}.cycle
{% endfor %}
{% endfor %}
)

select
    *,
    pow(coalesce(same_factor, 1), 0.3) * pow(coalesce(style_factor, 1), 0.2) * pow(coalesce(category_factor, 1), 0.3)
    * pow(coalesce(growth_factor, 1), 0.15) * pow(coalesce(short_growth_factor, 1), 0.1) as season_multiplier
from factors
