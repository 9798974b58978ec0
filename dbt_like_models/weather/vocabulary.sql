-- The terms of the weather model: each number of features.weather, and the commonest values of each text by the
-- oldest fold's origin. They are chosen once, so that a term means the same in every fit.
-- grain: term
-- tags: held
-- requires: features.weather
{% set weather = ref('features.weather') %}
{% set most_values = 20 %}

with past as (
    select * from {{ weather }}
    where date <= origin and origin <= (select min(folds.origin) from {{ ref('panel.folds') }} as folds)
),

candidates as (
    {% for name, type in columns(weather).items() if name not in ['city', 'origin', 'date'] %}
    {% set column = 'past.' ~ name | identifier %}
    {% if type == 'VARCHAR' %}
    select {{ name | literal }} as name, {{ column }} as text, count(*) as periods
    from past
    where {{ column }} is not null
    group by {{ column }}
    {% else %}
    select {{ name | literal }} as name, null as text, 0 as periods
    {% endif %}
    union all
    {% endfor %}
    select '' as name, '' as text, 0 as periods where false
),

ranked as (select *, row_number() over (partition by name order by periods desc, text asc) as place from candidates)

select 'term_' || row_number() over (order by name, text) as term, name, text
from ranked
where place <= {{ most_values }}
