-- The planned price.
-- grain: sku, store, origin, date
-- requires: panel.prices
{% set prices = ref('panel.prices') %}

select
    examples.sku,
    examples.store,
    examples.origin,
    examples.date,
    {{ price_in_force(prices) }} as price,
    {{ divide(price_in_force(prices), price_in_force(prices, name='earlier')) }} as change_factor
from {{ ref('panel.examples') }} as examples
{{ join_prices(prices, 'examples', 'examples.date') }}
{{ join_prices(prices, 'examples', add_days('examples.origin', -14), name='earlier') }}
