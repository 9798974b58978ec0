-- Undated columns whose values follow a total of the sales. A true cause, such as floor area, can follow it closely
-- too, but cannot know the part that is chance. Square roots give that part the same size for all: a variance of 1/4.
-- grain: source, name, measure

with pairs as (
    select
        cells.*,
        totals.measure,
        totals.amount,
        totals.half,
        greatest(0, totals.amount - totals.half) as other_half,
        totals.amount / (totals.days_since_first + 1) as rate,
        sqrt(greatest(0, cells.number)) as root
    from {{ ref('staging.undated_values') }} as cells
    inner join {{ ref('staging.sales_totals') }} as totals on {{ same(['source', 'key'], 'cells', 'totals') }}
    where cells.number is not null
),

{% macro misfit(left, right) %}(1 - pow(nullif(corr({{ left }}, {{ right }}), 'nan'), 2)){% endmacro %}
fits as (
    select
        source,
        name,
        measure,
        is_attribute,
        count(*) as keys,
        count(distinct number) as numbers,
        avg(case when abs(number - amount) <= 0.001 * amount then 1 else 0 end) as equal_share,
        {{ divide('sum(number)', 'sum(amount)') }} as ratio,
        {{ misfit('root', 'sqrt(amount)') }} as misfit,
        {{ misfit('root', 'sqrt(rate)') }} as rate_misfit,
        {{ misfit('sqrt(half)', 'sqrt(other_half)') }} / 4 as chance,
        {{ divide(0.25, 'var_pop(sqrt(amount))') }} as counting_chance
    from pairs
    group by source, name, measure, is_attribute
)

select source, name, measure from fits
where
    numbers >= 3 and (
        equal_share >= 0.8
        or (keys >= 5 and misfit + 1e-9 < 0.7 * exp(-8 / sqrt(greatest(keys - 2, 1))) * least(chance, counting_chance))
        -- An export from another day: about the same amounts, or ones that know how long each has been selling.
        or (keys >= 8 and misfit < 0.1 and ratio between 0.8 and 1.5 and measure = 'units sold' and not is_attribute)
        or (keys >= 20 and misfit < 0.1 and misfit < rate_misfit / 3 and not is_attribute)
    )
