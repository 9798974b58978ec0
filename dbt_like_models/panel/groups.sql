-- Each series' group in each roll-up. A group goes by the series_id of its first member.
-- grain: series_id

select
    {% call(name, keys) each_rollup() %}
    min(series_id) over ({{ 'partition by ' ~ keys | join(', ') if keys }}) as {{ name }},
    {% endcall %}
    series_id,
    sku,
    store
from {{ ref('panel.series') }}
