-- Each day of the calendar, with the first day of its period as `date`.
-- grain: day

select {{ each_day('date', 'last_day') }} as day, date
from {{ ref('panel.calendar') }}
