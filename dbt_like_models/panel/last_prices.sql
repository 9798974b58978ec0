-- The price at which each series last sold.
-- grain: sku, store

select sku, store, max_by(price, date) as price
from {{ ref('staging.sales_days') }}
where price is not null
group by sku, store
