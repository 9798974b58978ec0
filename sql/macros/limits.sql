{# Stops the build before it makes a forecast too large for any use, which a wrong key column soon does. #}
{% macro refuse_too_many_series(sold, products) -%}
{%- set most_series, most_rows = (500_000_000, 20_000_000_000) if engine == 'spark' else (5_000_000, 200_000_000) -%}
{%- set sizes -%}
select
    count(*) as pairs,
    count(distinct sku) as skus,
    count(distinct store) as stores,
    (
        select count(*) from {{ products }} as products
        where (products.release_date is not null or products.like_sku is not null)
            and products.sku not in (select sku from {{ sold }})
    ) as unsold
from {{ sold }}
{%- endset -%}
{%- set size = query(sizes)[0] -%}
{%- set series = size.pairs + size.unsold * size.stores -%}
{%- if series > most_series or series * horizon > most_rows -%}
{{ fail('The sales have {:,} skus in {:,} stores, and the products {:,} unsold ones with a release_date. That makes {:,}
    series and {:,} forecast rows, and the limits are {:,} and {:,}. Check that sku and store are not an order or a
    customer number, or shorten the horizon, or set a coarser grain in fashcast.toml.'.format(
    size.skus, size.stores, size.unsold, series, series * horizon, most_series, most_rows)) }}
{%- endif -%}
{%- endmacro %}
