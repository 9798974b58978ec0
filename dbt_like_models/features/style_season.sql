-- How the product's style sold across all stores a year before the date, against its level then.
-- grain: sku, origin, date
-- requires: panel.second_year

with wanted as (
    select distinct
        examples.sku, examples.origin, examples.date, examples.origin_cycle, counterparts.cycle_then, series.style
    from {{ ref('panel.examples') }} as examples
    inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
    inner join {{ ref('panel.counterparts') }} as counterparts
        on {{ same(['origin', 'date'], 'examples', 'counterparts') }}
),

seasons as ({{ pooled_season('wanted', ref('panel.style_cycles'), 'style') }})

select sku, origin, date, season as season_factor, pow(season, 0.2) as season_multiplier
from seasons
where season is not null
