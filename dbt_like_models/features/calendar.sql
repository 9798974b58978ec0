-- Where the date falls in the week, the month and the year. With less than a year of history, its place in the year
-- would only stand for the trend. The day of the year is left out, since trees would learn single dates by it.
-- grain: date
{% set has_a_year = has_rows(ref('panel.calendar'), 'cycle <= -' ~ cycles_per_year()) %}

select
    {% if grain == 'day' %}
    {{ weekday_of('date') }} as weekday,
    case when {{ weekday_of('date') }} >= 5 then 1 else 0 end as weekend,
    {% endif %}
    day(date) as day_of_month,
    {% if has_a_year %}
    month(date) as month,
    weekofyear({{ middle_of('date') }}) as week,
    {% endif %}
    date
from {{ ref('panel.calendar') }}
