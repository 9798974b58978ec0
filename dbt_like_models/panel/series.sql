-- Each (sku, store) with a sales line, and each unsold product in each store, with the days on which it is on sale.
-- Ids follow the first line, so that later sales never renumber an earlier series.
-- grain: sku, store

with span as (select * from {{ ref('staging.span') }}),

products as (select * from {{ ref('staging.products') }}),

stores as (select * from {{ ref('staging.stores') }}),

sold as (
    select sku, store, min(date) as first_line
    from {{ ref('staging.sales_days') }}
    group by sku, store
),

trading_stores as (
    select store, min(first_line) as first_line
    from sold
    group by store
),

pairs as (
    select sku, store, first_line from sold
    union all
    select products.sku, trading_stores.store, null as first_line
    from products
    cross join trading_stores
    where products.release_date is not null and products.sku not in (select sold.sku from sold)
        and not exists (select 1 from sold where sold.sku = 'all')
),

dated as (
    select
        pairs.*,
        coalesce(products.style, pairs.sku) as style,
        coalesce(products.category, 'all') as category,
        coalesce(stores.city, 'all') as city,
        -- Without a release date, the first line is the first sign of being on sale. A sale beats any date.
        least(
            greatest(
                coalesce(products.release_date, pairs.first_line),
                coalesce(stores.open_date, trading_stores.first_line),
                span.first_day
            ),
            case span.spacing
                when 'day' then pairs.first_line
                when 'week' then {{ period_start('pairs.first_line', 'week') }}
                else {{ period_start('pairs.first_line', 'month') }}
            end
        ) as first_day,
        least(products.end_date, stores.close_date, date '9999-01-01') as last_day
    from pairs
    cross join span
    inner join trading_stores on pairs.store = trading_stores.store
    left join products on pairs.sku = products.sku
    left join stores on pairs.store = stores.store
)

select
    cast(row_number() over (order by first_line nulls last, sku, store) as integer) as series_id,
    *,
    {{ period_number('first_line') }} as known_period,
    {{ period_number('first_day') }} as first_period,
    {{ period_number('last_day') }} as last_period
from dated
