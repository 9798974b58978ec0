-- Each value of each further column of the products and the stores, to be screened for leaks.
-- grain: source, name, key
-- column is_attribute: Whether its name is that of a plain attribute, which takes firmer evidence to be a leak.
{% set attributes = [
    'area|floor|sq_?(m|ft)|m2|fl(ae|ä)che|surface|superficie|oppervlak|price|preis|prix|pre[cz]|prijs',
    'fabric|material|stoff|tissu|tejido|tessuto|season|saison|temporada|stagione|seizoen|[ck]oll?e[ck]?[tcz]i'
] %}

with cells as (
    select
        '' as source,
        '' as name,
        '' as key,
        '' as text,
        cast(null as double) as number,
        cast(null as date) as day
    where false
    {% for source, key, relation in [
        ('products', 'sku', ref('sources.products')), ('stores', 'store', ref('sources.stores'))
    ] %}
    {% call(name, type) each_extra_column(source, relation) %}
    union all
    select
        '{{ source }}' as source,
        {{ name | literal }} as name,
        {{ key }} as key,
        cast({{ name | identifier }} as varchar) as text,
        {{ name | identifier if type == 'DOUBLE' else 'null' }} as number,
        {{ name | identifier if type == 'DATE' else 'null' }} as day
    from {{ relation }}
    {% endcall %}
    {% endfor %}
)

select *, regexp_matches(name, '{{ attributes | join("|") }}') as is_attribute
from cells
