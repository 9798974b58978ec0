-- Stretches without any sales line, which are taken as unknown.

select
    'sales' as source,
    case when is_trailing then 'no_sales_before_as_of' else 'gap' end as kind,
    cast(0 as bigint) as rows,
    'No sales line from ' || first_day || ' to ' || last_day || ': taken as unknown, not as zero demand.' as message
from {{ ref('panel.gaps') }}

union all

select
    'sales' as source,
    'no_sales_before_as_of' as kind,
    0 as rows,
    'The last sales line is of ' || {{ last_day_covered() }} || ', before as_of. '
    || 'Days without a sale are usual here, so these are zeros.' as message
from {{ ref('staging.span') }}
where {{ as_of is not none }} and {{ last_day_covered() }} < as_of
    and not exists (select 1 from {{ ref('panel.gaps') }} as gaps where gaps.is_trailing)
