-- By how much the weather multiplied each category's sales in each city, and by how much it usually does at that time
-- of year. The usual effect stands in where nothing was observed.
-- grain: category, city, period
-- requires: weather.responses

with responses as (select * from {{ ref('weather.responses') }}),

observed as (
    select
        responses.category,
        responses.city,
        terms.period,
        {{ summable(weather_multiple(weather_score('responses', 'terms.%s') ~ ' - responses.centre')) }} as effect
    from responses
    inner join {{ ref('weather.terms') }} as terms on responses.city = terms.city
    where terms.step <= 0
),

usual as (
    {{ usual_values('observed', ['category', 'city'], ['effect']) }}
)

select
    responses.category,
    responses.city,
    calendar.period,
    coalesce(observed.effect, usual.effect, 1) as effect,
    usual.effect as usual_effect
from responses
cross join {{ ref('panel.calendar') }} as calendar
left join observed on {{ same(['category', 'city'], 'responses', 'observed') }} and calendar.period = observed.period
left join usual on {{ same(['category', 'city'], 'responses', 'usual') }} and calendar.period = usual.period
