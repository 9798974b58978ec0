-- Each category's season by week or month of the year, as known at each origin that has a year of sales.
-- Sales are taken as volume * curve * season. The first round gives all of a category one volume; later ones give each
-- article its own, so that a run of strong launches does not pass for a season. Established articles count only if they
-- still sell, or their decline would. A category leans on the season of all, by the weight of `strength` article-ages.
-- grain: origin, category, slot
-- skip_unless: launches.members
{% set rounds, strength = 3, 10 %}
{% set slots, width = cycles_per_year(), 1 if grain == 'month' else 3 %}

with known as (
    select
        origins.origin,
        sales.article_id,
        articles.category,
        sales.units,
        sales.exposure,
        case when articles.is_launch then least(sales.age, {{ ages_in('life') }}) else -1 end as age,
        {{ slot_of('sales.age', 'articles.first_day') }} as slot,
        max(case when sales.units > 0 then sales.cycle - origins.origin_cycle end)
            over (partition by origins.origin, sales.article_id) as last_sold
    from {{ ref('launches.sales') }} as sales
    inner join {{ ref('launches.articles') }} as articles on sales.article_id = articles.article_id
    inner join {{ ref('launches.origins') }} as origins on sales.cycle <= origins.origin_cycle and origins.knows_year
),

fit_0 as (
    select *, 1 as volume, 1 as season from known
    where last_sold > -{{ cycles_in('medium') }} or (age >= 0 and last_sold is not null)
),

slots as (select cast(unnest(generate_series(0, {{ slots }} - 1)) as integer) as slot),

shifts as (select cast(unnest(generate_series(1 - {{ width }}, {{ width }} - 1)) as integer) as shift),

categories as (select distinct category from {{ ref('launches.articles') }}),

origins as (select distinct origin from fit_0),

grid as (
    select origins.origin, categories.category, slots.slot
    from categories
    cross join origins
    cross join slots
),

-- The curve is estimated once. Estimating it again in each round forecast real launches a little worse.
curved as (select *, {{ ratio_over('exposure * volume * season', 'origin, age') }} as curve from fit_0),

{% for round in range(1, rounds + 1) %}
sized_{{ round }} as (
    select
        origin, article_id, category, age, slot, units, exposure, curve,
        {{ ratio_over('exposure * curve * season', 'origin, ' ~ ('category' if loop.first else 'article_id')) }}
            as volume
    from {{ 'curved' if loop.first else 'fit_%d' % (round - 1) }}
),

seasons_{{ round }} as (
    {{ smoothed_seasons('sized_' ~ round, slots, width, strength) }}
){{ ',' if not loop.last }}
{% if not loop.last %}
fit_{{ round }} as (
    select sized.*, seasons.season
    from sized_{{ round }} as sized
    inner join seasons_{{ round }} as seasons on {{ same(['origin', 'category', 'slot'], 'sized', 'seasons') }}
),
{% endif %}
{% endfor %}

select origin, category, slot, season / avg({{ summable('season') }}) over (partition by origin, category) as season
from seasons_{{ rounds }}
