-- Files in the data folder that are not read, perhaps because their name is misspelt.
select
    'data' as source,
    'unread_file' as kind,
    0 as rows,
    concat(file, ' is not read. Name it after a source, as in products.csv, or set that source''s path.') as message
from {{ ref('sources.files') }}
where source is null
