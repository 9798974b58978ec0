-- The years whose holidays and feasts matter: from well before the first sale to past the end of the horizon.
-- grain: year
{% set last_day = add_days('as_of', horizon * (days_per_period() | int + 1) + 60) %}

select cast(unnest(generate_series(year(first_day) - 2, year({{ last_day }}))) as integer) as year
from {{ ref('staging.span') }}
