-- Sales that lack a key which other sales have.
{% for key in ['sku', 'store'] %}
select
    'sales' as source,
    'blank_{{ key }}' as kind,
    count(*) - count({{ key }}) as rows,
    'Sales with a blank {{ key }} are forecast together, as the {{ key }} "all".' as message
from {{ ref('sources.sales') }}
having count({{ key }}) between 1 and count(*) - 1
{{ 'union all' if not loop.last }}
{% endfor %}
