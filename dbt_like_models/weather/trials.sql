-- The weather's own backtest, from every origin: each category's sales by city and period, forecast by the mean of
-- the last weeks, without and with the weather that was known then.
-- grain: category, band, period
-- requires: weather.fits
{% set per_cycle = periods_per_cycle() | int %}
{% set furthest = [(horizon / per_cycle) | round(0, 'ceil') | int, 6] | min %}
{% set leads = [1, 2, 4] | select('<', furthest) | list + [furthest] %}

with days as (select * from {{ ref('weather.days') }}),

forecasts as (
    select
        days.category,
        days.period,
        {{ step_band('ahead.step') }} as band,
        days.units,
        days.exposure * before.recent_rate as plain,
        {{ weather_multiple(weather_score('fits', 'ahead.%s - before.recent_%s')) }} as multiple,
        known.basis
    from {{ ref('weather.terms') }} as ahead
    inner join days on {{ same(['city', 'period'], 'ahead', 'days') }}
    inner join days as before
        on {{ same(['category', 'city'], 'days', 'before') }}
            and days.period - (days.cycle - ahead.origin_cycle) * {{ per_cycle }} = before.period
    inner join {{ ref('weather.fits') }} as fits
        on days.category = fits.category and ahead.origin_cycle = fits.origin_cycle
    inner join {{ ref('weather.known') }} as known on {{ same(['city', 'origin', 'step'], 'ahead', 'known') }}
    where ahead.step > 0 and ahead.cycle - ahead.origin_cycle in ({{ leads | join(', ') }})
)

select
    category,
    band,
    period,
    sum(units) as units,
    sum({{ summable('abs(units - plain)') }}) as error_without,
    sum({{ summable('abs(units - plain * multiple)') }}) as error_with,
    count(case when basis = 'observed' then 1 end) as observed_rows,
    count(case when basis = 'issued' then 1 end) as issued_rows
from forecasts
group by category, band, period
