-- Each store's attributes.
-- grain: store
{% set stores = ref('staging.stores') %}
{% set skipped = ['store', 'open_date', 'close_date', 'like_store'] %}

select
    {% call(name, type) each_filled_column(stores, skipped) %}
    stores.{{ name | identifier }},
    {% endcall %}
    keys.store,
    keys.store as store_name
from (select distinct store from {{ ref('panel.series') }}) as keys
left join {{ stores }} as stores on keys.store = stores.store
