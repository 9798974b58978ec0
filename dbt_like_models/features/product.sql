-- Each product's attributes.
-- grain: sku
{% set products = ref('staging.products') %}
{% set skipped = [
    'sku', 'style', 'description', 'release_date', 'end_date', 'like_sku', 'lead_time_days', 'pack_size', 'cost'
] %}

select
    {% call(name, type) each_filled_column(products, skipped) %}
    products.{{ name | identifier }},
    {% endcall %}
    skus.sku,
    skus.style
from (select distinct sku, style from {{ ref('panel.series') }}) as skus
left join {{ products }} as products on skus.sku = products.sku
