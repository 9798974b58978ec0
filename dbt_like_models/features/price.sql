-- The planned price: against the RRP, against the price before the origin, and since it last fell.
-- grain: sku, store, origin, date
-- requires: panel.prices
{% set prices = ref('panel.prices') %}
{% set day = middle_of('examples.date') %}

with looks as (
    select sku, store, origin, series_id, origin_cycle, {{ add_days('origin', 'unnest([0, -14, -28])') }} as day
    from {{ ref('panel.origins') }}
),

recent as (
    select looks.series_id, looks.origin_cycle, avg({{ summable(price_in_force(prices)) }}) as price
    from looks
    {{ join_prices(prices, 'looks', 'looks.day') }}
    group by looks.series_id, looks.origin_cycle
),

priced as (
    select
        examples.sku,
        examples.store,
        examples.origin,
        examples.date,
        {{ price_in_force(prices) }} as price,
        recent.price as recent_price,
        products.rrp,
        {{ days_between(price_in_force(prices, 'marked_down_on'), day) }} as days_since_markdown
    from {{ ref('panel.examples') }} as examples
    inner join recent on {{ same(['series_id', 'origin_cycle'], 'examples', 'recent') }}
    left join {{ ref('staging.products') }} as products on examples.sku = products.sku
    {{ join_prices(prices, 'examples', day) }}
    where examples.exposure > 0
)

select
    sku,
    store,
    origin,
    date,
    price,
    {{ divide('price', 'rrp') }} as over_rrp,
    pow({{ divide('price', 'rrp') }}, 2) as over_rrp_squared,
    1 - {{ divide('price', 'rrp') }} as discount,
    {{ divide('price', 'recent_price') }} as change_factor,
    days_since_markdown
from priced
