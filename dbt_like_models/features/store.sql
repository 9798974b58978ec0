-- Each store's attributes.
-- grain: store
{% set stores = ref('staging.stores') %}
{% set skipped = ['store', 'open_date', 'close_date', 'like_store'] %}

select
    {% for name in columns(stores) if name not in skipped and has_rows(stores, name | identifier ~ ' is not null') %}
    stores.{{ name | identifier }},
    {% endfor %}
    keys.store,
    keys.store as store_name
from (select distinct store from {{ ref('panel.series') }}) as keys
left join {{ stores }} as stores on keys.store = stores.store
