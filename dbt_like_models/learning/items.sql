-- Each series' forecast, with a first guess at its variance from the miss that LightGBM expects, or else
-- from how much its own sales have varied.
-- A product that has never sold takes its peers' level. One row per series_id, origin and period.

with blended as (
    select
        candidates.*,
        levels.strength,
        levels.dispersion,
        case when series.first_line is null then levels.level * candidates.exposure else 0
            {% call(name) each_method() %}
            + blends.{{ name }} * coalesce(candidates.{{ name }}, 0)
            {% endcall %}
        end as units
    from {{ ref('learning.candidates') }} as candidates
    inner join {{ ref('learning.blends') }} as blends on candidates.origin = blends.origin
    inner join {{ ref('panel.series') }} as series on candidates.series_id = series.series_id
    inner join {{ ref('panel.levels') }} as levels on candidates.series_id = levels.series_id and candidates.origin = levels.origin
)

select
    series_id,
    origin,
    period,
    step,
    actual,
    {% call(name) each_method() %}{{ name }}, {% endcall %}
    cast(cast(units as float) as double) as units,
    cast(
        greatest(strength * units, coalesce(
            pi() / 2 * pow(relative_miss * units, 2),
            strength * units + dispersion * {{ widening('step') }} * units * units
        )) as float
    ) as variance
from blended
