-- The periods that have a last year. While there are none, the features that look back a year cost nothing.
-- materialized: view

select date, period, cycle from {{ ref('panel.calendar') }}
where cycle - {{ cycles_per_year() }} >= (select min(first.cycle) from {{ ref('panel.calendar') }} as first)
