-- Events that name a product: whether one is on, a weight that halves with each day from it, and which it is.
-- grain: sku, city, date
-- requires: staging.events

{{ around_events(['sku', 'city']) }}
