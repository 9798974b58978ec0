-- Gross units by date, product and store, up to as_of. A day without a sale has no row.
-- materialized: view
select
    date,
    sku,
    store,
    units
from {{ ref('staging.sales_days') }}
where units > 0
