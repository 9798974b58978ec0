-- For each column of a model, what differs between `real` and `other` in the rows of examples up to the origin `cut`.
-- Fractions may differ in their last digits, which depend on the order in which threads add.
{% set other_types = columns(other) %}
{% set values = [] %}
{% for name, type in columns(real).items() if name | lower not in keys %}
{{ values.append((name, type)) or '' }}
{% endfor %}

with examples as ({{ keyed_examples() }}),

wanted as (select distinct {{ keys | join(', ') }} from examples where origin <= {{ cut }}),

compared as (
    select
        {% for name, type in values %}
        {% set was = 'was.' ~ name | identifier %}
        {% set now = 'now.' ~ name | identifier if name in other_types else 'null' %}
        {% if type in ['FLOAT', 'DOUBLE'] %}
        {% set was, now = 'cast(%s as double)' % was, 'try_cast(%s as double)' % now %}
        {% set scale = 'avg(case when isfinite(%s) then abs(%s) end)' % (was, was) %}
        case when {{ was }} is distinct from {{ now }} then not coalesce(
            isfinite({{ was }} - {{ now }}) and abs({{ was }} - {{ now }}) <= 1e-5 * abs({{ was }}) + 1e-12
                + 1e-7 * (select {{ scale }} from {{ real }} as was),
            false
        ) end
        {% else %}
        {{ was }} is distinct from try_cast({{ now }} as {{ type }})
        {% endif %} as differs_{{ loop.index }},
        {% endfor %}
        wanted.*
    from wanted
    left join {{ with_plain_keys(real, keys) }} as was on {{ same(keys, 'wanted', 'was') }}
    left join {{ with_plain_keys(other, keys) }} as now on {{ same(keys, 'wanted', 'now') }}
),

counted as (
    select [
        {% for name, type in values %}
        {'name': {{ name | literal }}, 'rows': count(*) filter (differs_{{ loop.index }})},
        {% endfor %}
        {'name': null, 'rows': count(*) * 0}
    ] as counts
    from compared
)

select name, rows
from (select unnest(counts, recursive := true) from counted)
where rows > 0
