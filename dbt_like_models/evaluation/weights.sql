-- Each method's weight in the live forecast.
-- grain: segment, method
-- column segment: The series to which the weight applies.
-- column weight: The method's share of the forecast.

select 'all' as segment, weights.method, weights.weight
from {{ ref('learning.weights') }} as weights
inner join {{ ref('staging.span') }} as span on weights.origin = span.as_of
order by weights.weight desc, weights.method asc
