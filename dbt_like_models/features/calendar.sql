-- Where the date falls in the week, the month and the year.
-- grain: date
{% set has_a_year = has_rows(ref('panel.calendar'), 'cycle <= -' ~ cycles_per_year()) %}

select
    {% if grain == 'day' %}
    {{ weekday_of('date') }} as weekday,
    {% endif %}
    {% if has_a_year %}
    day(date) as day_of_month,
    month(date) as month,
    dayofyear(date) as day_of_year,
    {% endif %}
    date
from {{ ref('panel.calendar') }}
