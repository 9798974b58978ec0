-- What each product sold in each store on each date up to as_of, also where that is nothing or only returns.
-- Its rows come from one group by, so it declares no grain to check: one row per date, sku and store.
-- column units: Gross units sold. Returns are not taken off.
-- column returns: Units returned, as a positive number.
-- column price: The mean price of the units sold, where it is known.
{% set sales = ref('sources.sales') %}
{% set priced_units = 'case when units > 0 and price >= 0 then units end' %}

-- Rounded, because the last digits of a sum depend on the order in which its lines arrive.
-- What the file has no use for is left out, since this is the largest group by of a build.
select
    date,
    {% for key in ['sku', 'store'] %}
    {% if has_rows(sales, key ~ ' is null') %}coalesce({{ key }}, 'all') as {% endif %}{{ key }},
    {% endfor %}
    round(sum(greatest(units, 0)) * 1e6) / 1e6 as units,
    {% if has_rows(sales, 'units < 0') %}
    round(sum(greatest(-units, 0)) * 1e6) / 1e6 as returns,
    {% else %}
    cast(0 as double) as returns,
    {% endif %}
    {% if has_rows(sales, 'price is not null') %}
    round(sum(price * {{ priced_units }}) / sum({{ priced_units }}) * 1e6) / 1e6 as price
    {% else %}
    cast(null as double) as price
    {% endif %}
from {{ sales }}
where date <= {{ query('select as_of from ' ~ ref('staging.span'))[0].as_of | literal }}
group by 1, 2, 3
