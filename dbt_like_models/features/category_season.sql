-- How the category sold a year before the date, against its level then, and the mean of that over four years.
-- grain: category, origin, date
-- requires: panel.second_year

with dates as (
    select distinct examples.category, examples.origin, examples.date, examples.origin_cycle, counterparts.cycle_then
    from {{ ref('panel.category_examples') }} as examples
    inner join {{ ref('panel.counterparts') }} as counterparts
        on {{ same(['origin', 'date'], 'examples', 'counterparts') }}
),

wanted as (select *, unnest(generate_series(0, 3)) as extra_years from dates),

seasons as ({{ pooled_season('wanted', ref('panel.category_cycles'), 'category', 'wanted.extra_years') }}),

years as (
    select
        category,
        origin,
        date,
        max(case when extra_years = 0 then season end) as last_year_factor,
        exp(avg(ln(season))) as usual_factor
    from seasons
    group by category, origin, date
)

select *, pow(usual_factor, 0.3) as season_multiplier
from years
