{#
    For stock_path(): the CTEs from its `totals` to its `outcomes`, where stock arrives during the horizon.
    Lost sales are not made up for, so after a delivery the path starts again from the `low`: the eve of the delivery
    with the largest expected shortage so far, with the mean and variance of what was left.
#}
{% macro outcomes_with_deliveries(path, carried, is_whole, so_far, earlier) -%}
{%- set kept = carried + ['ends_period', 'is_eve', 'variances', 'deviations', 'spread', 'correlation'] -%}
from_now as ({{ against_supply('totals', is_whole, *kept) }}),

worst as (select *, max(case when is_eve then short end) over ({{ so_far }}) as worst_short from from_now),

marked as (select *, max(case when is_eve and short >= worst_short then day end) over ({{ earlier }}) as low_day from worst),

paired as (
    select
        marked.*,
        coalesce(low.mean, 0) as low_mean,
        coalesce(low.spread, 0) as low_spread,
        coalesce(low.short, 0) as low_short,
        coalesce(1 - low.reached, 1) as low_lasts,
        coalesce({{ 'round' if is_whole }}(low.reached * low.supply), 0) as low_gone,
        {{ variance_of_sum(
            'marked.variances - coalesce(low.variances, 0)', 'marked.deviations - coalesce(low.deviations, 0)', 'marked.correlation'
        ) }} as spread_since
    from marked
    left join marked as low on {{ same(path, 'marked', 'low') }} and marked.low_day = low.day
),

-- What surely sold before the low leaves both sides. A normal variable cut off with the chance 1 - p keeps about
-- p ^ 1.55 of its variance.
restarted as (
    select
        {{ path | join(', ') }}, date, day, ends_period, is_eve, low_short, low_lasts,
        mean as all_demand,
        supply as all_supply,
        1 - reached as lasts,
        greatest(mean - low_short - low_gone, 0) as mean,
        spread_since + pow(low_lasts, 1.55) * (spread - spread_since) as spread,
        supply - low_gone as supply,
        {{ odds_ratio_of('coalesce(%s, 0)' % divide('spread + low_spread - spread_since', '2 * sqrt(spread * low_spread)')) }}
            as odds_ratio
    from paired
),

from_low as (
    {{ against_supply('restarted', is_whole, 'date', 'day', 'ends_period', 'is_eve', 'low_short', 'low_lasts', 'lasts',
        'all_demand', 'all_supply', 'odds_ratio', *path) }}
),

-- The chance to last until now, given that the stock lasted until the low. With no demand yet, it cannot have run out.
chances as (
    select
        *,
        case
            when all_demand <= 0 then 1
            else least(greatest(coalesce({{ divide(both_happen('lasts', 'low_lasts', 'odds_ratio'), 'low_lasts') }}, 0), 1e-30), 1)
        end as still_lasts
    from from_low
),

outcomes as (
    select
        {{ path | join(', ') }}, date, day, ends_period,
        all_demand as mean,
        all_supply as supply,
        reached,
        max(low_short + short) over ({{ so_far }}) as short,
        1 - still_lasts * exp(coalesce(sum(case when is_eve then ln(still_lasts) end) over ({{ earlier }}), 0)) as has_run_out
    from chances
),
{%- endmacro %}
