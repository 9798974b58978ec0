-- The folds' examples, shared out by origin and range of products, so that their features are joined in memory.
-- A filter on these two keys reaches every family that has them. Empty for a small chain, and on Spark.
-- grain: origin, last_sku
{% set examples_each = 2000000 %}

with folds as (select * from {{ ref('panel.folds') }}),

products as (
    select sku, sum(count(*)) over (order by sku) * {{ horizon }} as examples_so_far
    from {{ ref('panel.series') }}
    group by sku
),

product_ranges as (
    select min(sku) as first_sku, max(sku) as last_sku
    from products
    group by ceil(examples_so_far / {{ examples_each }})
),

total as (select max(examples_so_far) * (select count(*) from folds) as examples from products)

select folds.origin, product_ranges.first_sku, product_ranges.last_sku
from folds
cross join product_ranges
cross join total
where total.examples > {{ examples_each }} and {{ engine == 'duckdb' }}
