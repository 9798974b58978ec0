-- Rows that are left out because they come after as_of, and an as_of that had to be moved.
with span as (
    select * from {{ ref('staging.span') }}
),

dated_rows as (
    select 'sales' as source, date, lines from {{ ref('staging.sales_dates') }}
    union all
    select 'signals' as source, date, 1 as lines from {{ ref('sources.signals') }}
)

select
    dated_rows.source,
    'after_as_of' as kind,
    cast(sum(dated_rows.lines) as bigint) as rows,
    concat(
        'Rows of the ', dated_rows.source, ' after as_of (', span.as_of, ') are left out',
        {{ ('.' if as_of else ': as_of is the end of the last complete ' ~ grain ~ ' of sales.') | literal }}
    ) as message
from dated_rows
cross join span
where dated_rows.date > span.as_of
group by dated_rows.source, span.as_of
{% if as_of %}
union all

select
    'settings' as source,
    'as_of_moved' as kind,
    0 as rows,
    concat('as_of = {{ as_of }} is inside a {{ grain }}, so the end of the one before is used: ', as_of, '.') as message
from span
where as_of <> date '{{ as_of }}'
{% endif %}
