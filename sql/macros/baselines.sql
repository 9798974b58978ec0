{# A season is a week by day, and otherwise a year. #}
{% macro periods_per_season() %}{{ 7 if grain == 'day' else cycles_per_year() }}{% endmacro %}

{#
    For each scored example, the mean of the same period in the latest seasons before its origin, over the days on
    which the series was available. Null where there are none.
#}
{% macro same_period_mean(history, seasons) -%}
{%- set season = periods_per_season() -%}
with origins as (
    select origins.series_id, origins.origin_period, origins.origin_period - series.first_period + 1 as periods_on_sale
    from {{ ref('panel.origins') }} as origins
    inner join {{ ref('panel.series') }} as series on origins.series_id = series.series_id
    where origins.scored_steps > 0
),

phases as (
    select
        origins.series_id,
        origins.origin_period,
        history.period % {{ season }} as phase,
        sum(history.units) as units,
        sum(history.lost) as lost
    from origins
    inner join {{ history }} as history
        on origins.series_id = history.series_id
        and history.period between origins.origin_period - {{ seasons }} * {{ season }} + 1 and origins.origin_period
    where history.period > (select min(origins.origin_period) from origins) - {{ seasons }} * {{ season }}
    group by origins.series_id, origins.origin_period, history.period % {{ season }}
)

select
    examples.series_id,
    examples.example_number,
    examples.exposure * coalesce(phases.units, 0) / nullif(greatest(0, least(
        {{ seasons }}, floor((origins.periods_on_sale + (examples.step - 1) % {{ season }}) / {{ season }})
    ) - coalesce(phases.lost, 0)), 0) as units
from {{ ref('panel.examples') }} as examples
inner join origins on examples.series_id = origins.series_id and examples.origin_period = origins.origin_period
left join phases
    on examples.series_id = phases.series_id and examples.origin_period = phases.origin_period
    and examples.period % {{ season }} = phases.phase
where examples.is_scored
{%- endmacro %}
