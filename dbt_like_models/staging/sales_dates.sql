-- Each date in the sales file, also after as_of.
-- grain: date
select
    date,
    count(*) as lines,
    min(source_file) as source_file
from {{ ref('sources.sales') }}
group by date
