-- Each store, with any further columns of its file.
-- grain: store
{% set listed = [
    'store', 'city', 'region', 'country', 'store_type', 'open_date', 'close_date', 'like_store'
] %}
select
    {{ listed | join(', ') }}{{ extra_columns(ref('sources.stores'), listed) }}
from {{ ref('sources.stores') }}
