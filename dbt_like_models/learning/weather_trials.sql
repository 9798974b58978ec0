-- The weather's own backtest, from every origin: each category's sales by city and period, forecast by the mean of
-- the last weeks, without and with the weather that was known then. `cycle` is when the outcome became known.
-- grain: category, band, cycle
-- requires: learning.weather_fits
{% set per_cycle = periods_per_cycle() | int %}
{% set furthest = [(horizon / per_cycle) | round(0, 'ceil') | int, 6] | min %}

with days as (select * from {{ ref('learning.weather_days') }}),

forecasts as (
    select
        days.category,
        days.cycle,
        {{ step_band('ahead.step') }} as band,
        days.units,
        days.exposure * before.recent_rate as plain,
        {{ weather_multiple(weather_score('fits', 'ahead.%s - before.recent_%s')) }} as multiple,
        known.basis
    from {{ ref('learning.weather_terms') }} as ahead
    inner join days on {{ same(['city', 'period'], 'ahead', 'days') }}
    inner join days as before
        on {{ same(['category', 'city'], 'days', 'before') }}
            and days.period - (days.cycle - ahead.origin_cycle) * {{ per_cycle }} = before.period
    inner join {{ ref('learning.weather_fits') }} as fits
        on days.category = fits.category and ahead.origin_cycle = fits.origin_cycle
    inner join {{ ref('panel.known_weather') }} as known on {{ same(['city', 'origin', 'step'], 'ahead', 'known') }}
    where ahead.step > 0 and ahead.cycle - ahead.origin_cycle in (1, {{ [2, 4] | select('<', furthest) | join(', ') or 1 }}, {{ furthest }})
)

select
    category,
    band,
    cycle,
    sum(units) as units,
    sum({{ summable('abs(units - plain)') }}) as error_without,
    sum({{ summable('abs(units - plain * multiple)') }}) as error_with,
    count(case when basis = 'observed' then 1 end) as observed_rows,
    count(case when basis = 'issued' then 1 end) as issued_rows
from forecasts
group by category, band, cycle
