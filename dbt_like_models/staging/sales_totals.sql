-- What an export might have added up for each product and store, over the whole sales file. `half` is the part that
-- fell on a random half of the dates, which shows how much of the amount is chance.
-- grain: source, key, measure
-- requires: staging.undated_values
{% set measures = {
    'units sold': 'greatest(units, 0)',
    'units sold less returns': 'units',
    'units sold up to as_of': 'case when date <= as_of then greatest(units, 0) end',
    'revenue': 'units * price',
    "last month's units": 'case when age < 28 then greatest(units, 0) end',
    "last quarter's units": 'case when age < 91 then greatest(units, 0) end',
    "last year's units": 'case when age < 365 then greatest(units, 0) end',
} %}

with lines as (
    select
        sales.*,
        span.as_of,
        {{ days_between('sales.date', last_day_covered()) }} as age,
        {{ draw(days_between("date '1900-01-01'", 'sales.date'), 0, seed=3) }} < 0.5 as is_drawn
    from {{ ref('sources.sales') }} as sales
    cross join {{ ref('staging.span') }} as span
),

sums as (
    {% for source, key in {'products': 'sku', 'stores': 'store'}.items() %}
    select
        '{{ source }}' as source,
        {{ key }} as key,
        {% for value in measures.values() %}
        sum({{ value }}) as amount_{{ loop.index }},
        sum(case when is_drawn then {{ value }} end) as half_{{ loop.index }},
        {% endfor %}
        max(case when units > 0 then age end) as days_since_first,
        min(case when units > 0 then age end) as days_since_last,
        max(case when units > 0 then date end) as last_sale,
        count(distinct case when units > 0 then date end) as selling_days
    from lines
    where {{ has_rows(ref('staging.undated_values'), 'source = ' ~ source | literal) }}
    group by {{ key }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
)

{% for measure in measures %}
select
    source,
    key,
    {{ measure | literal }} as measure,
    round(greatest(0, coalesce(amount_{{ loop.index }}, 0)), 4) as amount,
    round(greatest(0, coalesce(half_{{ loop.index }}, 0)), 4) as half,
    days_since_first,
    days_since_last,
    last_sale,
    selling_days
from sums
where selling_days > 0
{{ 'union all' if not loop.last }}
{% endfor %}
