-- Measures that are known only up to as_of, such as footfall. A null store means all of them.
-- grain: date, store
-- materialized: view
{% set listed = ['date', 'store', 'footfall', 'cpi'] %}
select
    {{ listed | join(', ') }}{{ extra_columns(ref('sources.signals'), listed) }}
from {{ ref('sources.signals') }}
where date <= (select span.as_of from {{ ref('staging.span') }} as span)
