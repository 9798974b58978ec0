-- How the category sold a year before the date, against its level then.
-- grain: category, origin, date
-- requires: panel.second_year

with wanted as (
    select distinct category, origin, date, origin_cycle, cycle, step
    from {{ ref('panel.category_examples') }}
),

seasons as ({{ pooled_season('wanted', ref('panel.category_cycles'), 'category') }})

select category, origin, date, season as season_factor, pow(season, 0.3) as season_multiplier
from seasons
