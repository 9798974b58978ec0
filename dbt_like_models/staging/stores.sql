-- Each store, with the further columns that are adopted from its file.
-- grain: store
select {{ staged_columns('stores', ref('sources.stores'), ref('staging.leaky_columns')) }}
from {{ ref('sources.stores') }}
