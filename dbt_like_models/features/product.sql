-- Each product's attributes.
-- grain: sku
{% set products = ref('staging.products') %}
{% set skipped = ['sku', 'style', 'description', 'release_date', 'end_date', 'like_sku', 'lead_time_days', 'pack_size', 'cost'] %}

select
    {% for name in columns(products) if name not in skipped and has_rows(products, name | identifier ~ ' is not null') %}
    products.{{ name | identifier }},
    {% endfor %}
    skus.sku,
    skus.style
from (select distinct sku, style from {{ ref('panel.series') }}) as skus
left join {{ products }} as products on skus.sku = products.sku
