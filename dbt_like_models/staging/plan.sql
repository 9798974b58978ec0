-- Prices, promotions and opening days, past and future. A null sku or store means all of them.
-- grain: date, sku, store
-- materialized: view
-- column last_day: A row describes the days from date to this one.
{% set spacing = spacing_beside_sales(ref('sources.plan')) %}
select
    {{ period_start('date', spacing) }} as date,
    {{ period_end('date', spacing) }} as last_day,
    {{ staged_columns('plan', ref('sources.plan')) }}
from {{ ref('sources.plan') }}
