-- Where the stores are, as written, and when they trade. All of it is known ahead.
-- The row without a store stands for those that are not listed, and counts only if none is.
-- grain: store
{% set default = (country or 'all') | literal %}

with stores as (select * from {{ ref('staging.stores') }})

select
    store,
    coalesce(country, {{ default }}) as country,
    coalesce(region, 'all') as region,
    coalesce(open_date, date '1900-01-01') as first_day,
    coalesce(close_date, date '9999-01-01') as last_day,
    1 as weight
from stores

union all

select
    null as store,
    {{ default }} as country,
    'all' as region,
    date '1900-01-01' as first_day,
    date '9999-01-01' as last_day,
    1 - least(1, count(*)) as weight
from stores
