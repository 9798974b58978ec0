-- How each origin's forecast is made: its weights side by side, its name, and whether demand comes in whole units.
-- grain: origin

with weights as (
    select
        origin,
        {% call(name) each_method() %}
        sum(case when method = '{{ name }}' then weight else 0 end) as {{ name }},
        {% endcall %}
        case when count(*) = 1 then max(method) else 'vote' end as method
    from {{ ref('learning.weights') }}
    group by origin
),

cycles as (
    select cycle, count(*) as sales, count(case when units <> round(units) then 1 end) as fractional_sales
    from {{ ref('panel.history') }}
    where units > 0
    group by cycle
)

select
    weights.*,
    folds.fold,
    coalesce((
        select sum(cycles.fractional_sales) / sum(cycles.sales) from cycles where cycles.cycle <= folds.origin_cycle
    ), 0) < 0.1 as is_whole
from weights
inner join {{ ref('panel.folds') }} as folds on weights.origin = folds.origin
