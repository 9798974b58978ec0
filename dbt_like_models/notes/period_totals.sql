-- Says when each row of the sales is taken for the total of a week or a month.
with sales as (
    select
        span.spacing,
        sum(dates.lines) as lines,
        max(dates.date) as latest,
        {{ last_day_covered() }} as last_sale
    from {{ ref('staging.span') }} as span
    cross join {{ ref('staging.sales_dates') }} as dates
    where span.spacing <> 'day'
    group by span.spacing
)

select
    'sales' as source,
    'period_totals' as kind,
    cast(lines as bigint) as rows,
    concat(
        'Each row of the sales is read as the total of a ', spacing, ': ', latest, ' stands for ',
        case when spacing = 'week' then {{ add_days('last_sale', -6) }} else {{ period_start('latest', 'month') }} end,
        ' to ', last_sale, '.',
        case when spacing = 'week' then ' If your weeks run otherwise, set week_start.' else '' end,
        case when spacing <> '{{ grain }}' then ' A week counts wholly towards the month of its date.' else '' end
    ) as message
from sales
