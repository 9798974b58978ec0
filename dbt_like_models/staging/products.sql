-- Each product, with the further columns that are adopted from its file.
-- grain: sku
select {{ staged_columns('products', ref('sources.products'), ref('staging.leaky_columns')) }}
from {{ ref('sources.products') }}
