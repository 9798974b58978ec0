-- Each date in the sales file, also after as_of.
-- grain: date
-- column last_minute: The minute of the day of its last time stamp. Null without time stamps.
select
    date,
    count(*) as lines,
    sum(greatest(units, 0)) as units,
    nullif(max(minute), 0) as last_minute,
    min(source_file) as source_file
from {{ ref('sources.sales') }}
group by date
