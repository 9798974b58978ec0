-- Every forecast with its calibrated variance and its quantiles.
-- materialized: view

with widths as (select * from {{ ref('learning.widths') }}),

calibrated as (
    select forecasts.*, calendar.date, forecasts.variance * coalesce(bands.width, levels.width, 1) as calibrated_variance
    from {{ ref('learning.all_levels') }} as forecasts
    inner join {{ ref('panel.calendar') }} as calendar on forecasts.period = calendar.period
    left join widths as bands on {{ same(['fold', 'level', 'size_band'], 'forecasts', 'bands') }}
    left join (select * from widths where size_band is null) as levels on {{ same(['fold', 'level'], 'forecasts', 'levels') }}
)

select
    calibrated.*,
    {% for name in quantiles %}
    {{ quantile_of(name, 'calibrated.units', 'calibrated.is_whole') }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from calibrated
{{ join_quantiles('calibrated.units', 'calibrated.calibrated_variance', 'calibrated.is_whole') }}
