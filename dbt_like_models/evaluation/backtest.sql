-- What would have been forecast at earlier origins, beside what then sold. Each origin knows only its own past.
-- One row per origin, sku, store and date.
-- column actual: The units that sold.
-- column variance: The variance of demand, which is negative binomial for counts and gamma for amounts.

select
    forecasts.origin,
    series.sku,
    series.store,
    forecasts.date,
    forecasts.step,
    forecasts.actual,
    forecasts.units,
    {% for name in quantiles %}
    forecasts.{{ name }},
    {% endfor %}
    forecasts.calibrated_variance as variance
from {{ ref('learning.distributions') }} as forecasts
inner join {{ ref('panel.series') }} as series on forecasts.series_id = series.series_id
where forecasts.level = 'item' and forecasts.fold > 0
