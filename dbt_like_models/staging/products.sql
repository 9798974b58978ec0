-- Each product, with any further columns of its file.
-- grain: sku
{% set listed = [
    'sku', 'style', 'size', 'color', 'brand', 'category', 'description', 'rrp', 'cost', 'release_date',
    'end_date', 'like_sku', 'lead_time_days', 'pack_size'
] %}
select
    {{ listed | join(', ') }}{{ extra_columns(ref('sources.products'), listed) }}
from {{ ref('sources.products') }}
