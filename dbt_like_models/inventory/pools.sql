-- Each pool of stock, with its demand over the horizon and the terms on which it is reordered.
-- grain: pool
-- skip_unless: panel.stock_pools
-- column is_out: It is on sale, has no stock, and gets none on the first day.
-- column lead_days: Null beyond two years, which is taken for a placeholder.
{% set next_day = add_days('span.as_of', 1) %}

with totals_of_members as (
    select
        members.pool,
        count(demand.series_id) > 1 as is_pool,
        count(demand.series_id) > 0 as is_forecast,
        min(series.first_day) as first_day,
        max(series.last_day) as last_day,
        {% for name in ['units', 'deviation', 'shared'] %}
        coalesce(sum({{ exactly_summable('demand.' ~ name) }}), 0) as {{ name }},
        {% endfor %}
        max(coalesce(products.lead_time_days, {{ lead_time_days }})) as lead_days,
        max(case when members.pool_sku is not null or members.sku = 'all' then nullif(products.pack_size, 0) end)
            as pack_size
    from {{ ref('panel.stock_pools') }} as members
    inner join {{ ref('panel.series') }} as series on members.series_id = series.series_id
    left join {{ ref('inventory.series') }} as demand on members.series_id = demand.series_id
    left join {{ ref('staging.products') }} as products on members.sku = products.sku
    group by members.pool
),

pools as (
    {{ with_correlation('totals_of_members') }}
),

first_arrivals as (
    select pool, min(date) as date
    from {{ ref('inventory.arrivals') }}
    where units > 0 and date > (select span.as_of from {{ ref('staging.span') }} as span)
    group by pool
)

select
    stock.*,
    pools.is_forecast,
    pools.first_day,
    pools.last_day,
    pools.correlation,
    pools.pack_size,
    case when pools.lead_days <= 730 then cast(ceil(pools.lead_days) as integer) end as lead_days,
    stock.on_hand <= 0 and pools.first_day <= span.as_of
    and coalesce(first_arrivals.date > {{ next_day }}, true) as is_out
from {{ ref('inventory.on_hand') }} as stock
inner join pools on stock.pool = pools.pool
left join first_arrivals on stock.pool = first_arrivals.pool
cross join {{ ref('staging.span') }} as span
