-- Each stretch of days for which a planned price holds. A null key means all.
-- grain: sku, store, first_day

with priced as (
    select sku, store, date, price, lag(price) over (partition by sku, store order by date) as previous_price
    from {{ ref('staging.plan') }}
    where price is not null
)

select
    sku,
    store,
    date as first_day,
    coalesce(
        {{ add_days('lead(date) over (partition by sku, store order by date)', -1) }}, date '9999-01-01'
    ) as last_day,
    price,
    max(case when price < previous_price then date end) over (partition by sku, store order by date) as marked_down_on
from priced
where price is distinct from previous_price
