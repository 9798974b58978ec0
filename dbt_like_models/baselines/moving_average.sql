-- The mean of the last eight weeks (three months by month), or of the last year if it was unavailable throughout.
-- tags: neutral
-- materialized: view

select
    examples.series_id,
    examples.example_number,
    examples.exposure * coalesce(
        {{ divide('windows.medium_units', 'windows.medium_exposure') }},
        {{ divide('windows.year_units', 'windows.year_exposure') }},
        0
    ) as units
from {{ ref('panel.examples') }} as examples
inner join {{ ref('panel.windows') }} as windows
    on examples.series_id = windows.series_id and examples.origin_cycle = windows.origin_cycle
where examples.is_scored
