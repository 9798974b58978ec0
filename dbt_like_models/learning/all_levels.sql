-- Items and roll-ups in one shape, so that one calibration and one score serve them all.
-- materialized: view

with forecasts as (
    select 'item' as level, * from {{ ref('learning.items') }}
    union all
    select * from {{ ref('learning.rollups') }}
)

select forecasts.*, {{ size_band('forecasts.units') }} as size_band, blends.fold, blends.is_whole
from forecasts
inner join {{ ref('learning.blends') }} as blends on forecasts.origin = blends.origin
