-- Every forecast with its calibrated variance and its quantiles.
-- materialized: view

with bands as (select * from {{ ref('learning.widths') }}),

levels as (select * from bands where size_band is null),

calibrated as (
    select
        forecasts.*,
        calendar.date,
        forecasts.variance * coalesce(bands.width, levels.width, 1) as calibrated_variance
    from {{ ref('learning.all_levels') }} as forecasts
    inner join {{ ref('panel.calendar') }} as calendar on forecasts.period = calendar.period
    left join bands on {{ same(['fold', 'level', 'size_band'], 'forecasts', 'bands') }}
    left join levels on {{ same(['fold', 'level'], 'forecasts', 'levels') }}
)

select
    {% for name in quantiles %}
    {{ quantile_of(name, 'calibrated.units', 'calibrated.is_whole') }} as {{ name }},
    {% endfor %}
    calibrated.*
from calibrated
{{ join_quantiles('calibrated.units', 'calibrated.calibrated_variance', 'calibrated.is_whole') }}
