-- Sales on days when the product was not meant to be on sale. The sale wins.
{% set spacing = query('select spacing from ' ~ ref('staging.span'))[0].spacing %}

with sales as (
    select sales.*, series.series_id, series.last_day
    from {{ ref('staging.sales') }} as sales
    inner join {{ ref('panel.series') }} as series on sales.sku = series.sku and sales.store = series.store
),

oddities as (
    select sales.sku, sales.store, sales.date, 'sale_before_release' as kind, 'before the product''s release' as reason
    from {{ ref('staging.sales') }} as sales
    inner join {{ ref('staging.products') }} as products on sales.sku = products.sku
    where {{ period_end('sales.date', spacing) }} < products.release_date

    union all

    select sku, store, date, 'sale_after_end', 'after the product''s end_date or the store''s close_date'
    from sales
    where {{ period_start('date', spacing) }} > last_day

    union all

    select sales.sku, sales.store, sales.date, 'sale_on_closed_day', 'on a day that the plan says was closed'
    from sales
    inner join {{ ref('panel.closed_days') }} as closed on sales.series_id = closed.series_id and sales.date = closed.day
    where {{ spacing == 'day' }} and sales.date <= sales.last_day
)

select
    'sales' as source,
    kind,
    count(*) as rows,
    'Sales ' || reason || ' were kept, such as ' || min(date || ', sku ' || sku || ', store ' || store) || '.' as message
from oddities
group by kind, reason
