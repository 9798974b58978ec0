-- Files in the data folder that are not read, perhaps because their name is misspelt.
select
    'data' as source,
    'unread_file' as kind,
    0 as rows,
    concat(file, ' is not read: it does not have the name and extension of a source, as products.csv does.') as message
from {{ ref('sources.files') }}
where source is null
