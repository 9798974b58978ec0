-- What the series sold in the week (or month) a year before the date, and in those beside it, over today's level.
-- grain: sku, store, origin, date
-- requires: panel.second_year
{% set per_cycle = periods_per_cycle() %}
{% set neighbours = {'before': -1, 'same': 0, 'after': 1} %}

with examples as (
    select
        examples.*,
        counterparts.cycle_then,
        released.cycle as first_cycle
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
    inner join {{ ref('panel.calendar') }} as released on series.first_period = released.period
    inner join {{ ref('panel.counterparts') }} as counterparts
        on {{ same(['origin', 'date'], 'examples', 'counterparts') }}
),

factors as (
    select
        {% for name, offset in neighbours.items() %}
        {% set exposure = '%s - coalesce(cycle_%s.lost, 0)' % (per_cycle, name) %}
        case when examples.cycle_then + {{ offset }} <= examples.origin_cycle
                then {{ shrink('cycle_%s.units' % name, exposure, 'levels.level', '10 * levels.strength') }}
        end / levels.level as {{ name }}_factor,
        {% endfor %}
        examples.sku,
        examples.store,
        examples.origin,
        examples.date
    from examples
    inner join {{ ref('panel.levels') }} as levels
        on examples.series_id = levels.series_id and examples.origin_cycle = levels.origin_cycle
    {% for name, offset in neighbours.items() %}
    left join {{ ref('panel.cycles') }} as cycle_{{ name }}
        on examples.series_id = cycle_{{ name }}.series_id
            and examples.cycle_then + {{ offset }} = cycle_{{ name }}.cycle
    {% endfor %}
    where examples.cycle_then > examples.first_cycle
)

select sku, store, origin, date, before_factor, same_factor, after_factor, pow(same_factor, 0.3) as same_multiplier
from factors
