-- The weather's part in the sales that a forecast starts from, for the categories that use it: its score in each
-- window before the origin, and in the tapered window a year earlier.
-- grain: category, city, origin_cycle
-- requires: learning.weather_gates
{% set windows = ['short', 'long', 'year'] %}

with cycles as (select * from {{ ref('learning.weather_cycles') }}),

users as (select distinct category, origin_cycle from {{ ref('learning.weather_gates') }} where used)

select
    {% for window in windows %}
    {{ weather_score('fits', 'cycles.' ~ window ~ '_%s') }} as {{ window }}_score,
    {% endfor %}
    {{ weather_score('fits', 'cycles.%s') }} as latest_score,
    case when year_earlier.city is not null then {{ weather_score('fits', 'year_earlier.tapered_%s') }} end
        as prior_score,
    fits.category,
    cycles.city,
    fits.origin_cycle
from users
inner join {{ ref('learning.weather_fits') }} as fits on {{ same(['category', 'origin_cycle'], 'users', 'fits') }}
inner join cycles on fits.origin_cycle = cycles.cycle
left join cycles as year_earlier
    on cycles.city = year_earlier.city and cycles.cycle - {{ cycles_per_year() }} = year_earlier.cycle
