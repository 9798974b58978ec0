-- Each (sku, store) with a sales line, with the dates of its first line and of its first sale.
-- grain: sku, store

select sku, store, min(date) as first_row, min(case when units > 0 then date end) as first_sale
from {{ ref('staging.sales_days') }}
group by sku, store
