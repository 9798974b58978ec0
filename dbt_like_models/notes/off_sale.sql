-- Sales on days when the product was not meant to be on sale. The sale wins.
{% set spacing = sales_spacing() %}

with sales as (
    select sales.*, series.series_id, series.last_day
    from {{ ref('staging.sales') }} as sales
    inner join {{ ref('panel.series') }} as series on sales.sku = series.sku and sales.store = series.store
),

oddities as (
    select sales.sku, sales.store, sales.date, 'sale_before_release' as kind, 'before the product''s release' as reason
    from sales
    inner join {{ ref('staging.products') }} as products on sales.sku = products.sku
    where {{ period_end('sales.date', spacing) }} < products.release_date

    union all

    select
        sku,
        store,
        date,
        'sale_after_end' as kind,
        'after the product''s end_date or the store''s close_date' as reason
    from sales
    where {{ period_start('date', spacing) }} > last_day

    union all

    -- A weekly or monthly total is odd only if all its days were closed.
    select
        sales.sku,
        sales.store,
        sales.date,
        'sale_on_closed_day' as kind,
        'on a day that the plan says was closed' as reason
    from sales
    inner join {{ ref('panel.closed_days') }} as closed
        on sales.series_id = closed.series_id
            and {{ period_start('sales.date', spacing) }} = {{ period_start('closed.day', spacing) }}
    where {{ period_start('sales.date', spacing) }} <= sales.last_day
    group by sales.sku, sales.store, sales.date
    having count(*) > {{ days_between(period_start('sales.date', spacing), period_end('sales.date', spacing)) }}
)

select
    'sales' as source,
    kind,
    count(*) as rows,
    'Sales ' || reason || ' were kept, such as '
    || min(date || ', sku ' || sku || ', store ' || store) || '.' as message
from oddities
group by kind, reason
