{# From demand by period to the stock that it leaves. #}

{# Adds up `rows` (the keys, sku, store, date, units, variance) for each pool of stock. Series of unknown stock drop out. #}
{% macro pool_demand(rows, keys=[]) -%}
{%- set variance = period_variance('demand.variance', 'demand.units') -%}
select
    {% for key in keys %}demand.{{ key }}, {% endfor %}members.pool,
    demand.date,
    sum({{ exactly_summable('demand.units') }}) as units,
    sum({{ exactly_summable(variance) }}) as variance,
    sum({{ exactly_summable('sqrt(%s)' % variance) }}) as deviation
from {{ rows }} as demand
inner join {{ ref('panel.stock_pools') }} as members on {{ same(['sku', 'store'], 'demand', 'members') }}
group by {% for key in keys %}demand.{{ key }}, {% endfor %}members.pool, demand.date
{%- endmacro %}

{#
    The stock that a path of demand leaves. `demand` is a table or CTE made by pool_demand(), with every period of the
    horizon, and `keys` tell its paths apart, such as ['scenario']. The caller needs `skip_unless: inventory.pools`.

        with demand as ({{ pool_demand('my_rows', ['scenario']) }}) select * from ({{ stock_path('demand', ['scenario']) }})

    One row per keys, pool and date: sku and store (the pool's, 'all' where shared), expected_on_hand, expected_lost,
    cumulative_lost, sold_out_probability, empty_probability, and the running totals `mean` of demand and `supply`.

    Without deliveries this is exact.
#}
{% macro stock_path(demand, keys=[]) -%}
{%- set pieces = ref('inventory.pieces') -%}
{%- set is_whole, is_supplied = counts_are_whole(), has_rows(pieces) -%}
{%- set path = keys + ['pool'] -%}
{%- set share = 'coalesce(pieces.share, 1)' if is_supplied else 1 -%}
{%- set carried = path + ['date', 'day', 'mean', 'supply'] -%}
{%- set in_time = 'partition by %s order by day' % path | join(', ') -%}
{%- set so_far = in_time ~ ' rows unbounded preceding' -%}
{%- set earlier = in_time ~ ' rows between unbounded preceding and 1 preceding' -%}
with steps as (
    select
        {% for key in path %}demand.{{ key }}, {% endfor %}demand.date,
        {% for name in ['units', 'variance', 'deviation'] %}demand.{{ name }} * {{ share }} as {{ name }}, {% endfor %}
        {% if is_supplied -%}
        coalesce(pieces.day, demand.date) as day,
        coalesce(pieces.delivered, 0) as delivered,
        coalesce(pieces.ends_period, true) as ends_period,
        {% else -%}
        demand.date as day,
        {% endif -%}
        pools.on_hand,
        pools.correlation
    from {{ demand }} as demand
    inner join {{ ref('inventory.pools') }} as pools on demand.pool = pools.pool
    {% if is_supplied %}left join {{ pieces }} as pieces on {{ same(['pool', 'date'], 'demand', 'pieces') }}{% endif %}
),

running as (
    select
        *,
        sum(units) over ({{ so_far }}) as mean,
        sum(variance) over ({{ so_far }}) as variances,
        sum(deviation) over ({{ so_far }}) as deviations,
        {% if is_supplied -%}
        coalesce(lead(delivered) over ({{ in_time }}), 0) > 0 as is_eve,
        greatest(on_hand + sum(delivered) over ({{ so_far }}), 0) as received
        {%- else %}on_hand as received{% endif %}
    from steps
),

totals as (
    select
        *,
        {{ variance_of_sum('variances', 'deviations', 'correlation') }} as spread,
        {{ 'round(received)' if is_whole else 'received' }} as supply
    from running
),

{% if is_supplied -%}
{{ outcomes_with_deliveries(path, carried, is_whole, so_far, earlier) }}
{%- else -%}
outcomes as (select *, reached as has_run_out from ({{ against_supply('totals', is_whole, *carried) }})),
{%- endif %}

steadied as (
    select
        *,
        max(short) over ({{ so_far }}) as cumulative_lost,
        coalesce(max({{ 'case when ends_period then short end' if is_supplied else 'short' }}) over ({{ earlier }}), 0) as lost_before,
        max(case when mean > 0 then greatest(has_run_out, reached) else 0 end) over ({{ so_far }}) as run_out
    from outcomes
)

select
    {% for key in path %}steadied.{{ key }}, {% endfor %}pools.sku,
    pools.store,
    steadied.date,
    greatest(steadied.supply - steadied.mean + steadied.cumulative_lost, 0) as expected_on_hand,
    steadied.cumulative_lost - steadied.lost_before as expected_lost,
    steadied.cumulative_lost,
    cast(case when pools.is_out then 1 else steadied.run_out end as double) as sold_out_probability,
    cast(steadied.reached as double) as empty_probability,
    steadied.mean,
    steadied.supply
from steadied
inner join {{ ref('inventory.pools') }} as pools on steadied.pool = pools.pool
{{ 'where steadied.ends_period' if is_supplied }}
{%- endmacro %}
