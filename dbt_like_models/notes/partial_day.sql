-- Says when the last day seems to be only partly there, and what became of it.

with partial as (
    select
        *,
        case
            when last_minute is null then 'it sold far less than that weekday does'
            else concat(
                    'its sales stop at ', lpad(cast(last_minute // 60 as varchar), 2, '0'),
                    ':', lpad(cast(last_minute % 60 as varchar), 2, '0'), ', earlier than usual'
                )
        end as evidence
    from {{ ref('staging.partial_day') }}
)

select
    'sales' as source,
    'partial_last_day' as kind,
    partial.lines as rows,
    concat(
        partial.date, ' seems only partly exported: ', partial.evidence, '. ',
        {% if as_of %}
        'It is used, because as_of says so. Set an earlier as_of to leave it out.'
        {% else %}
        'It was set aside. If it is whole, set as_of = ', partial.date, '.'
        {% endif %}
    ) as message
from partial
cross join {{ ref('staging.span') }} as span
where span.spacing = 'day' and ({{ as_of is none }} or partial.date <= span.as_of)
