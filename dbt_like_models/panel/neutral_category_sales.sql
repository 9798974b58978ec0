-- Each category's sales in each city, as they would have been in ordinary weather.
-- materialized: view

select
    sales.category,
    sales.city,
    sales.period,
    sales.cycle,
    {{ summable('sales.units / coalesce(effects.effect, 1)') }} as units,
    sales.exposure
from {{ ref('panel.category_sales') }} as sales
left join {{ ref('weather.past_effects') }} as effects on {{ same(['category', 'city', 'period'], 'sales', 'effects') }}
