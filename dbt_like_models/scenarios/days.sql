-- The winning value of each column, on each day that a scenario says something about a series.
-- A price and a discount compete as one. One row per scenario, series_id and day.
-- skip_unless: sources.scenarios

with days as (
    select *, {{ each_day('first_day', 'greatest(last_day, last_price_day)') }} as day
    from {{ ref('scenarios.lines') }}
    where {{ sets_anything() }}
),

said as (
    select
        days.*,
        matches.series_id,
        days.day <= days.last_day as is_described,
        coalesce(days.day <= days.last_price_day, days.discount is not null) as is_priced
    from {{ ref('scenarios.matches') }} as matches
    inner join days on matches.precedence = days.precedence
)

select
    {% for source in ['plan', 'weather'] %}
    {% call(name, column) each_lever(source, "name not in ('price', 'discount', 'open')") %}
    max_by({{ column }}, precedence) filter (where is_described) as {{ column }},
    {% endcall %}
    {% endfor %}
    max_by(open, precedence) filter (where is_described) as open,
    -- No price is negative, so -1 keeps the winning row's blank from being passed over.
    nullif(max_by(coalesce(price, -1), precedence) filter (where is_priced), -1) as price,
    nullif(max_by(coalesce(case when price is null then discount end, -1), precedence) filter (where is_priced), -1)
        as discount,
    scenario,
    series_id,
    day
from said
group by scenario, series_id, day
