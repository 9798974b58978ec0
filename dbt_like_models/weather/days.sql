-- Each category's sales in each city beside the weather, as the weather model sees them.
-- `surprise` is the logarithm of sales less its mean a cycle before and after, which removes weekday, trend and season.
-- Each term gets the same treatment. The `recent_` columns are means over the same weekday of the last weeks.
-- One row per category, city and period.
-- requires: features.weather
{% set per_cycle = periods_per_cycle() %}

with days as (
    select
        terms.*,
        sales.category,
        sales.units,
        sales.exposure,
        ln((sales.units + 0.5) / sales.exposure) as log_rate
    from {{ ref('panel.category_sales') }} as sales
    inner join {{ ref('weather.terms') }} as terms on {{ same(['city', 'period'], 'sales', 'terms') }}
    where terms.step <= 0 and sales.exposure > 0.25 * sales.series
)

select
    {% call(term) each_term() %}
    {{ term }} - (lag({{ term }}) over weekdays + lead({{ term }}) over weekdays) / 2 as {{ term }},
    avg({{ term }}) over recent as recent_{{ term }},
    {% endcall %}
    category,
    city,
    period,
    cycle,
    units,
    exposure,
    sum(units) over recent / sum(exposure) over recent as recent_rate,
    case when lead(cycle) over weekdays - lag(cycle) over weekdays = 2
            then log_rate - (lag(log_rate) over weekdays + lead(log_rate) over weekdays) / 2
    end as surprise,
    -- Poisson noise, and some that no volume averages away.
    1 / (0.03 + 3 / (1 + units + lag(units) over weekdays + lead(units) over weekdays)) as weight
from days
window
    weekdays as (partition by category, city, period % {{ per_cycle }} order by cycle),
    recent as (weekdays range {{ cycles_in('short') | int - 1 }} preceding)
