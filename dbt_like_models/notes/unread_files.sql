-- Files in the data folder that are not read, perhaps because their name is misspelt.
select
    'data' as source,
    'unread_file' as kind,
    0 as rows,
    concat(
        file,
        ' is not read. The sources are sales, products, stores, plan, events, weather, signals and stock, ',
        'as CSV or Parquet.'
    ) as message
from {{ ref('sources.files') }}
where source is null
