-- How many days past as_of the weather forecast reaches. A backtest may know the weather no further ahead.

select greatest(0, coalesce({{ days_between('max(span.as_of)', 'max(weather.last_day)') }}, 0)) as days
from {{ ref('staging.span') }} as span
cross join {{ ref('staging.weather') }} as weather
