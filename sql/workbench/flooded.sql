-- A source whose `unknown` rows hold other values, mostly above any real one, and in no fixed ratio to each other.
-- With `fills`, every key also gets rows just after the origin `cut`, where sparse data or a closed day has none.
{% set types = columns(source) %}
{% set keys = ['sku', 'store', 'city'] | select('in', types) | list + ['source_file'] %}
{% set values = types | reject('in', keys + ['date', 'issued']) | list %}

with lines as (select * from {{ source }}),

known as (select * from lines where not ({{ unknown }})),

next_days as (
    {% if sales_spacing() == 'day' %}
    select {{ cut }} + cast(range as integer) as date from range(1, 8)
    {% else %}
    select distinct date from lines where date > {{ cut }} order by date limit 3
    {% endif %}
),

later as (
    select * from lines where {{ unknown }}
    {% if fills %}
    union all by name
    select *
    from (select distinct {{ keys | join(', ') }} from known) as keys
    cross join next_days
    where not exists (
        select 1 from lines
        where lines.date = next_days.date
            {% for key in keys %} and lines.{{ key }} is not distinct from keys.{{ key }}{% endfor %}
    )
    {% endif %}
),

-- One day is tiny instead, for features that look for the least.
drawn as (
    select *, date = (select max(date) from next_days) and date > (select min(date) from next_days) as "is tiny"
    from later
),

rewritten as (
    select * exclude ("is tiny") replace (
        {% for name in values %}
        {% set column = name | identifier %}
        {% set chance = '(hash(date, %s, %s) %% 97 + 1)' % (keys | join(', '), name | literal) %}
        {% if types[name] == 'DOUBLE' %}
        (select ceil(max(abs({{ column }}))) + 1 from lines)
        * case when "is tiny" then {{ chance }} / 1e7 else 3 + {{ chance }} / 2 end
        {% elif types[name] == 'DATE' %}
        (select max({{ column }}) from lines) + cast({{ chance }} as integer)
        {% else %}
        (select max({{ column }}) from lines) || ' ' || {{ chance }} % 2
        {% endif %} as {{ column }},
        {% endfor %}
    )
    from drawn
)

select * from known
union all by name
select * from rewritten
{% if 'units' in types %}
-- Returns, too.
union all by name
select * replace (-units / 4 as units) from rewritten where date = (select min(date) from next_days)
{% endif %}
