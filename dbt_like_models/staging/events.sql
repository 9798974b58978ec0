-- Matches, fairs and campaigns, past and future. A null city or sku means all of them.
-- grain: date, event, city, sku
select date, {{ staged_columns('events', ref('sources.events')) }}
from {{ ref('sources.events') }}
