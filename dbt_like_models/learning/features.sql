-- The examples with every feature joined in, each named `family.column`. Text is a category, and all else a number.
-- materialized: view

with examples as (
    select
        examples.*,
        series.style,
        series.category,
        series.city,
        series.region,
        series.country,
        levels.level,
        levels.usual_share
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
    inner join {{ ref('panel.levels') }} as levels
        on examples.series_id = levels.series_id and examples.origin_cycle = levels.origin_cycle
    where examples.exposure > 0 and series.first_line is not null
)

select
    examples.series_id,
    examples.example_number,
    examples.origin,
    examples.period,
    examples.is_training,
    examples.is_scored,
    {% call(family, values) each_family() %}
    {% for name, type in values %}
    {% set value = ('feature_' ~ family.name) | identifier ~ '.' ~ name | identifier %}
    {% if type == 'DATE' %}
    cast({{ days_between(value, 'examples.date') }} as float)
    {% elif type == 'VARCHAR' %}
    {{ value }}
    {% else %}
    cast({{ value }} as float)
    {% endif %} as {{ (family.name ~ '.' ~ name) | identifier }},
    {% endfor %}
    {% endcall %}
    cast(examples.step as float) as "example.step",
    cast(examples.exposure as float) as "example.exposure_factor",
    cast(examples.level * examples.usual_share * examples.exposure as float) as base
from examples
{% call(family, values) each_family() %}
{% set alias = ('feature_' ~ family.name) | identifier %}
left join {{ family.relation }} as {{ alias }} on {{ same(family.grain, 'examples', alias) }}
{% endcall %}
