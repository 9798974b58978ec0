-- The sampled examples with what then sold.
-- A first year's rows know no last year, so trees would learn its seasons a second time: they count for less.
-- Selling out goes with high sales, so the share of a period in stock is no feature: it only scales `base`.
-- materialized: view
{% set availability = ref('panel.availability') %}

select
    features.* replace (cast(features.base * {{ in_stock(availability) }} as float) as base),
    coalesce(targets.units, 0) as actual,
    cast(case when second_year.period is null then 0.3 else 1 end as float) as weight,
    {{ draw('features.series_id', 'features.example_number', seed=3) }} as draw
from {{ ref('learning.features') }} as features
left join {{ ref('learning.targets') }} as targets on {{ same(['series_id', 'period'], 'features', 'targets') }}
left join {{ ref('panel.second_year') }} as second_year on features.period = second_year.period
{{ join_availability(availability, 'features') }}
where features.is_training
