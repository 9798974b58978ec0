-- Whether the weather helps each category: the error of its sales by city and period, forecast by the mean of the
-- last weeks from every past origin, without and with the weather.
-- grain: category, step_band
-- column step_band: How far ahead the forecast looks.
-- column wape_without: The absolute error over the units sold, without the weather.
-- column wape_with: The same with the weather.
-- column gain: The share of the error that the weather removes.
-- column used: Whether the forecast uses it: the gain is at least 1%, holds over time, and holds for the nearest band.
-- column basis: The weather that the score rests on: 'observed', which flatters it, 'issued' forecasts, or 'usual'.

select
    category,
    case band when 1 then '1-7 days' when 2 then '8-14 days' when 3 then '15-28 days' else 'over 28 days' end
        as step_band,
    {{ divide('error_without', 'units') }} as wape_without,
    {{ divide('error_with', 'units') }} as wape_with,
    1 - {{ divide('error_with', 'error_without') }} as gain,
    used,
    case when observed_rows > 0 then 'observed' when issued_rows > 0 then 'issued' else 'usual' end as basis
from {{ ref('learning.weather_gates') }}
where origin_cycle = 0
order by category, band
