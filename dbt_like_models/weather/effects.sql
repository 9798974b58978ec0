-- By how much the weather known at an origin multiplies each category's forecast. Beyond the weather forecast, or in a
-- band where it did not help, that is the usual effect, or in a first year that of the weeks before the origin.
-- grain: category, city, origin, period
-- requires: weather.responses

with past as (select * from {{ ref('weather.past_effects') }}),

origins as (
    select past.category, past.city, folds.origin, folds.origin_period, folds.steps, avg(past.effect) as recent_effect
    from {{ ref('panel.folds') }} as folds
    inner join past on past.period between folds.origin_period - {{ periods_in('short') }} + 1 and folds.origin_period
    group by past.category, past.city, folds.origin, folds.origin_period, folds.steps
),

steps as (
    select origins.*, past.period, past.period - origins.origin_period as step, past.usual_effect
    from origins
    inner join past
        on {{ same(['category', 'city'], 'origins', 'past') }}
            and past.period between origins.origin_period + 1 and origins.origin_period + origins.steps
)

select
    steps.category,
    steps.city,
    steps.origin,
    steps.period,
    case
        when gates.used and known.basis <> 'usual'
            then {{ weather_multiple(weather_score('responses', 'terms.%s') ~ ' - responses.centre') }}
        else coalesce(steps.usual_effect, steps.recent_effect)
    end as effect
from steps
inner join {{ ref('weather.responses') }} as responses on {{ same(['category', 'city'], 'steps', 'responses') }}
left join {{ ref('weather.gates') }} as gates
    on steps.category = gates.category and {{ step_band('steps.step') }} = gates.band
left join {{ ref('weather.terms') }} as terms on {{ same(['city', 'origin', 'step'], 'steps', 'terms') }}
left join {{ ref('weather.known') }} as known on {{ same(['city', 'origin', 'step'], 'steps', 'known') }}
