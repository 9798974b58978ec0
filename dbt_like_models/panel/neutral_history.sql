-- The history as it would have been in ordinary weather. Levels, features and targets come from this, and the
-- forecast is multiplied by the coming weather's effect at the end. One row per series_id and period.
-- materialized: view
{% set effects = ref('weather.past_effects') %}

{% if has_rows(effects) %}
select
    history.series_id,
    history.period,
    history.cycle,
    {{ summable('history.units / coalesce(effects.effect, 1)') }} as units,
    history.lost
from {{ ref('panel.history') }} as history
inner join {{ ref('panel.series') }} as series on history.series_id = series.series_id
left join {{ effects }} as effects
    on {{ same(['category', 'city'], 'series', 'effects') }} and history.period = effects.period
{% else %}
select series_id, period, cycle, units, lost from {{ ref('panel.history') }}
{% endif %}
