-- What each product sold in each store on each date up to as_of, also where that is nothing or only returns.
-- grain: date, sku, store
-- column units: Gross units sold. Returns are not taken off.
-- column returns: Units returned, as a positive number.
-- column price: The mean price of the units sold, where it is known.
with lines as (
    select
        date,
        coalesce(sku, 'all') as sku,
        coalesce(store, 'all') as store,
        greatest(units, 0) as units,
        greatest(-units, 0) as returns,
        case when units > 0 and price >= 0 then price end as price
    from {{ ref('sources.sales') }}
    where date <= (select span.as_of from {{ ref('staging.span') }} as span)
)

-- Rounded, because the last digits of a sum depend on the order in which its lines arrive.
select
    date,
    sku,
    store,
    round(sum(units), 6) as units,
    round(sum(returns), 6) as returns,
    round(sum(price * units) / sum(case when price is not null then units end), 6) as price
from lines
group by date, sku, store
