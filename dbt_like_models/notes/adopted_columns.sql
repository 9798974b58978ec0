-- Which further columns became features, and which were set aside and why.
{% set leaks = ref('staging.leaky_columns') %}
{% set sources = [
    ('products', ref('sources.products'), ref('staging.products'), 'known ahead'),
    ('stores', ref('sources.stores'), ref('staging.stores'), 'known ahead'),
    ('plan', ref('sources.plan'), ref('staging.plan'), 'known ahead'),
    ('events', ref('sources.events'), ref('staging.events'), 'known ahead'),
    ('weather', ref('sources.weather'), ref('staging.weather'), 'known ahead as far as the weather forecast reaches'),
    ('signals', ref('sources.signals'), ref('staging.signals'), 'not known ahead, so used as they stood at each origin'),
] %}

with extras as (
    select '' as source, '' as name, '' as known, true as is_adopted
    where false
    {% for source, raw, staged, known in sources %}
    {% call(name, type) each_extra_column(source, raw) %}
    union all
    select
        '{{ source }}' as source,
        {{ name | literal }} as name,
        '{{ known }}' as known,
        {{ name in columns(staged) }} as is_adopted
    where {{ has_rows(raw, name | identifier ~ ' is not null') }}
    {% endcall %}
    {% endfor %}
)

select
    source,
    'adopted_columns' as kind,
    0 as rows,
    concat('Adopted as features, ', known, ': ', string_agg(name, ', ' order by name), '.') as message
from extras
where is_adopted
group by source, known

union all

select
    extras.source,
    case when leaks.name is null then 'free_text_column' else 'leaky_column' end as kind,
    0 as rows,
    concat(
        extras.name, ' is set aside: ',
        coalesce(leaks.reason || ', so it would leak later sales', 'it is free text, or hardly any value comes twice'),
        '. To use it all the same, set keep = ["', extras.name, '"] under [sources.', extras.source, '].'
    ) as message
from extras
left join {{ leaks }} as leaks on {{ same(['source', 'name'], 'extras', 'leaks') }}
where not extras.is_adopted
