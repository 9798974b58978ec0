-- Undated columns that are a rank or a class made from a total of the sales. They sort it perfectly, and sort neither
-- half of the sales nearly so well.
-- grain: source, name, measure

with pairs as (
    select cells.*, totals.measure, totals.amount, totals.half, totals.amount - totals.half as other_half
    from {{ ref('staging.undated_values') }} as cells
    inner join {{ ref('staging.sales_totals') }} as totals on {{ same(['source', 'key'], 'cells', 'totals') }}
    where cells.text is not null and totals.measure in ('units sold', 'revenue')
),

neighbours as (
    select
        *,
        {% for order in ['amount', 'half', 'other_half'] %}
        lag(text) over (partition by source, name, measure order by {{ order }}, text) as by_{{ order }},
        {% endfor %}
        lag(number) over (partition by source, name, measure order by amount, number) as rising_from,
        lag(number) over (partition by source, name, measure order by amount asc, number desc) as falling_from
    from pairs
),

sortings as (
    select
        source,
        name,
        measure,
        count(distinct text) as classes,
        count(case when text <> by_amount then 1 end) as changes,
        least(count(case when text <> by_half then 1 end), count(case when text <> by_other_half then 1 end))
            as half_changes,
        least(count(case when number < rising_from then 1 end), count(case when number > falling_from then 1 end)) = 0
        and count(distinct number) >= 30 and corr(half, other_half) < 0.999 as is_ranking
    from neighbours
    group by source, name, measure
)

select source, name, measure from sortings
where is_ranking or (classes between 2 and 10 and changes <= classes + 1 and half_changes >= changes + 8)
