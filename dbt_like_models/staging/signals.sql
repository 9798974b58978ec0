-- Measures that are known only up to as_of, such as footfall. A null store means all of them.
-- grain: date, store
-- materialized: view
select
    date,
    {{ staged_columns('signals', ref('sources.signals')) }}
from {{ ref('sources.signals') }}
where date <= (select span.as_of from {{ ref('staging.span') }} as span)
