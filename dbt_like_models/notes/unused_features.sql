-- The project's own features that the model cannot learn from, wholly or in part.

with examples as (
    {{ keyed_examples() }}
)

select 'features' as source, 'unused_feature' as kind, 0 as rows, '' as message
from examples
where false
{% for family in models('features') if family.is_own and is_joined(family) %}
{% set rows = with_plain_keys(family.relation, family.grain) %}
{% set source = ('features.' ~ family.name) | literal %}

union all

select
    {{ source }} as source,
    'unused_feature' as kind,
    (select count(*) from {{ family.relation }}) as rows,
    {% if columns(family.relation) | length == family.grain | length %}
    'It has only the columns of its grain, so nothing is learned from it. Add a value, such as 1 as flag.' as message
    {% else %}
    'None of its rows matches an example on {{ family.grain | join(", ") }}, so nothing is learned from it. '
    || 'Compare its keys with `fashcast preview panel.examples`.' as message
where not exists (
    select 1 from examples
    inner join {{ rows }} as feature on {{ same(family.grain, 'examples', 'feature') }}
)
{% endif %}
{% if 'date' in family.grain and grain != 'day' %}

union all

select
    {{ source }} as source,
    'feature_dated_by_day' as kind,
    count(*) as rows,
    'Only rows dated on the first day of a {{ grain }} are used, and some are not. '
    || 'Group them by the macro period_start(''date'').' as message
from {{ rows }} as feature
where feature.date <> {{ period_start('feature.date') }}
having count(*) > 0
{% endif %}
{% endfor %}
