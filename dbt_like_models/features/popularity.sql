-- How well the product's brand, colour, size and category sell per series, against the chain, as known at the origin.
-- Few sales are pulled towards the chain's rate, or a rare value would only repeat its own sales.
-- grain: sku, origin
-- requires: staging.products
{% set products = ref('staging.products') %}
{% set attributes = ['brand', 'color', 'size', 'category'] %}

with described as (
    select
        {% for attribute in attributes %}
        products.{{ attribute }},
        {% endfor %}
        series.series_id,
        series.known_period,
        series.last_period
    from {{ ref('panel.series') }} as series
    inner join {{ products }} as products on series.sku = products.sku
),

{% for attribute in attributes %}
{{ attribute }}_cycles as (
    {{ pooled_cycles('(select * from described where %s is not null)' % attribute, [attribute]) }}
),
{% endfor %}

chain as (
    select cycle, nullif({{ divide('sum(long_units)', 'sum(long_exposure)') }}, 0) as rate
    from {{ ref('panel.store_cycles') }}
    group by cycle
),

origins as (select distinct sku, origin, origin_cycle from {{ ref('panel.origins') }})

select
    {% for attribute in attributes %}
    {% set pool = attribute ~ '_cycles' %}
    case when products.{{ attribute }} is not null
            then {{ shrink(pool ~ '.long_units', pool ~ '.long_exposure', 'chain.rate', 20) }} / chain.rate
    end as {{ attribute }},
    {% endfor %}
    origins.sku,
    origins.origin
from origins
inner join {{ products }} as products on origins.sku = products.sku
inner join chain on origins.origin_cycle = chain.cycle
{% for attribute in attributes %}
left join {{ attribute }}_cycles
    on products.{{ attribute }} = {{ attribute }}_cycles.{{ attribute }}
        and origins.origin_cycle = {{ attribute }}_cycles.cycle
{% endfor %}
