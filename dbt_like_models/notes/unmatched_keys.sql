-- Keys that one source has and another lacks, which often means that the two spell them differently.
{% macro unmatched(source, kind, key, rows, known, consequence, any_case=false) %}
{% set spelling = 'lower' if any_case else '' %}
select
    '{{ source }}' as source,
    '{{ kind }}' as kind,
    count(*) as rows,
    concat({{ consequence | literal }}, ': ', {{ first_and_more('found.' ~ key) }}) as message
from {{ rows }} as found
where
    found.{{ key }} is not null
    and exists (select 1 from {{ known }})
    and not exists (
        select 1 from {{ known }} as known
        where {{ spelling }}(known.{{ key }}) = {{ spelling }}(found.{{ key }})
    )
having count(*) > 0
{% endmacro %}

with known_skus as (
    select distinct sku from {{ ref('sources.sales') }}
    union
    select sku from {{ ref('staging.products') }}
),

known_stores as (
    select distinct store from {{ ref('sources.sales') }}
    union
    select store from {{ ref('staging.stores') }}
),

known_cities as (
    select city from {{ ref('staging.stores') }}
    union
    select 'all' as city
),

-- Weather without a city is every city's.
weather_cities as (
    select distinct city from {{ ref('staging.weather') }}
    where not exists (select 1 from {{ ref('staging.weather') }} as weather where weather.city is null)
)

{{ [
    unmatched('sales', 'unknown_sku', 'sku', ref('sources.sales'), ref('staging.products'),
        'Sold, but not in the products, and so forecast without attributes'),
    unmatched('sales', 'unknown_store', 'store', ref('sources.sales'), ref('staging.stores'),
        'Has sales, but is not in the stores, and so is forecast without attributes'),
    unmatched('plan', 'unknown_sku', 'sku', ref('staging.plan'), 'known_skus',
        'In the plan, but in neither the sales nor the products'),
    unmatched('plan', 'unknown_store', 'store', ref('staging.plan'), 'known_stores',
        'In the plan, but in neither the sales nor the stores'),
    unmatched('events', 'unknown_sku', 'sku', ref('staging.events'), 'known_skus',
        'In the events, but in neither the sales nor the products'),
    unmatched('events', 'unknown_city', 'city', ref('staging.events'), 'known_cities',
        'No store is in the city, so its events have no effect'),
    unmatched('signals', 'unknown_store', 'store', ref('staging.signals'), 'known_stores',
        'In the signals, but in neither the sales nor the stores'),
    unmatched('stores', 'city_without_weather', 'city', ref('staging.stores'), 'weather_cities',
        'There is no weather for the city', any_case=true),
] | join('union all') }}
