-- The method that forecasts at each origin unless earlier folds speak against it: LightGBM where it could be fitted.
-- grain: origin
{% set allowed = methods | reject('==', 'lightgbm') | list or ['seasonal_average', 'moving_average'] %}
{% set plain = 'moving_average' if 'moving_average' in allowed else allowed[0] %}
{% set seasonal = 'seasonal_average' if 'seasonal_average' in allowed else plain %}

with history as (select min(cycle) as first_cycle from {{ ref('panel.calendar') }})

select
    folds.origin,
    folds.origin_period,
    fits.years,
    case
        when fits.fit_origin is not null then 'lightgbm'
        when folds.origin_cycle - history.first_cycle + 1 >= {{ 3 if grain == 'day' else cycles_per_year() }}
            then '{{ seasonal }}'
        else '{{ plain }}'
    end as method
from {{ ref('panel.folds') }} as folds
cross join history
left join {{ ref('learning.fits') }} as fits on folds.fit_origin = fits.fit_origin
