-- Prices, promotions and opening days, past and future. A null sku or store means all of them.
-- grain: date, sku, store
-- materialized: view
-- column last_day: A row describes the days from date to this one.
{% set spacing = spacing_beside_sales(ref('sources.plan')) %}
{% set listed = ['sku', 'store', 'price', 'discount', 'promo', 'open'] %}
select
    {{ period_start('date', spacing) }} as date,
    {{ period_end('date', spacing) }} as last_day,
    {{ listed | join(', ') }}{{ extra_columns(ref('sources.plan'), ['date'] + listed) }}
from {{ ref('sources.plan') }}
