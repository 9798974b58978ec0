-- The units on hand at the end of each listed day up to as_of. A null sku or store means that they are pooled.
-- One row per date, sku and store. It is large and often unread, so it is a view and declares no grain to check.
-- materialized: view
select date, sku, store, round(sum(on_hand), 6) as on_hand
from {{ ref('sources.stock') }}
where date <= (select span.as_of from {{ ref('staging.span') }} as span)
group by date, sku, store
