-- The bulk orders that were capped for training: the largest one by one, and the rest together.
{% set listed = 20 %}

with ranked as (
    select *, row_number() over (order by units - cap desc, date asc, sku asc, store asc) as place
    from {{ ref('panel.bulk_orders') }}
)

select
    'sales' as source,
    'bulk_order' as kind,
    1 as rows,
    concat(
        'A bulk order of ', cast(round(units) as bigint), ' units on ', date, ', sku ', sku, ', store ', store,
        ', is capped at ', cast(round(cap) as bigint), ' for training and left whole in the actuals.'
    ) as message
from ranked
where place <= {{ listed }}

union all

select
    'sales' as source,
    'bulk_order' as kind,
    count(*) as rows,
    concat(count(*), ' smaller bulk orders are capped likewise. panel.bulk_orders lists them all.') as message
from ranked
where place > {{ listed }}
having count(*) > 0
