-- Whether a category uses the weather at an origin, for a band of steps. The trials up to that origin must show a gain
-- that is worth having and that holds from cycle to cycle, in this band and in the nearest one.
-- grain: category, band, origin_cycle
-- requires: learning.weather_trials
{% set least_gain = 0.01 %}
{% set least_standard_errors = 2.3 %}

with so_far as (
    select
        trials.category,
        trials.band,
        origins.cycle as origin_cycle,
        sum(trials.units) as units,
        sum(trials.error_without) as error_without,
        sum(trials.error_with) as error_with,
        sqrt(sum(pow(trials.error_without - trials.error_with, 2))) as standard_error,
        sum(trials.observed_rows) as observed_rows,
        sum(trials.issued_rows) as issued_rows
    from {{ ref('learning.weather_trials') }} as trials
    inner join {{ ref('panel.calendar') }} as origins on trials.cycle <= origins.cycle
    where origins.ends_cycle and origins.cycle <= 0
    group by trials.category, trials.band, origins.cycle
),

judged as (
    select
        *,
        error_without - error_with
        > greatest({{ least_gain }} * error_without, {{ least_standard_errors }} * standard_error) as gains
    from so_far
)

select *, gains and first_value(gains) over (partition by category, origin_cycle order by band) as used
from judged
