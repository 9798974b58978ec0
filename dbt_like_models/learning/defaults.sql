-- The method that forecasts at each origin unless earlier folds speak against it: LightGBM where it could be fitted.
-- grain: origin
{% set baselines = methods | reject('==', 'lightgbm') | list or ['seasonal_average', 'moving_average'] %}
{% set cycles_for_seasons = 3 if grain == 'day' else cycles_per_year() %}

select
    folds.origin,
    folds.origin_period,
    fits.years,
    case
        when fits.fit_origin is not null then 'lightgbm'
        {% if 'seasonal_average' in baselines %}
        when folds.origin_cycle - {{ cycles_for_seasons }} + 1 >= (
            select min(calendar.cycle) from {{ ref('panel.calendar') }} as calendar
        ) then 'seasonal_average'
        {% endif %}
        else '{{ 'moving_average' if 'moving_average' in baselines else baselines[0] }}'
    end as method
from {{ ref('panel.folds') }} as folds
left join {{ ref('learning.fits') }} as fits on folds.fit_origin = fits.fit_origin
