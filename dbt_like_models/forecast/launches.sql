-- The buy: each new or young product's demand in all stores, for each period of its life, whatever the horizon.
-- Periods up to as_of hold what sold.
-- grain: sku, period_of_life
-- audit: {{ ascending([0] + quantiles | list) }}
-- column period_of_life: The period of the product's life, counted from 1 at its release.
-- column is_past: Whether the period is over, so that `units` is what sold.
-- column cumulative_units: Expected demand from the release through this period.
-- column profile: The life curve that it most likely follows: see analysis.life_curves. Null if there are none.
{% set lives = ref('launches.product_periods') %}
{% set size_dispersion = 0.04 %}
{% set day_dispersion = 0.05 if grain == 'day' else 0 %}

{% if has_rows(lives) %}
with live as (select * from {{ ref('learning.blends') }} where fold = 0),

periods as (
    select
        lives.*,
        outlook.profile,
        outlook.method,
        outlook.own_dispersion,
        live.is_whole,
        case when lives.is_past then 0 else lives.units end as to_come,
        outlook.shared_dispersion + {{ size_dispersion }} * sign(articles.sizes - 1) as shared_dispersion
    from {{ lives }} as lives
    cross join live
    inner join {{ ref('launches.outlook') }} as outlook
        on live.origin = outlook.origin and {{ same(['article_id', 'age'], 'lives', 'outlook') }}
    inner join {{ ref('launches.articles') }} as articles on lives.article_id = articles.article_id
),

running as (
    select
        *,
        sum(units - to_come) over life as sold,
        sum(to_come) over life as total,
        sum(to_come * to_come) over life as squares,
        to_come + (shared_dispersion + own_dispersion + {{ day_dispersion }}) * to_come * to_come as variance
    from periods
    window life as (partition by sku order by period rows unbounded preceding)
),

-- The days of one week share their luck.
totals as (
    select
        *,
        total + shared_dispersion * total * total + {{ day_dispersion }} * squares
        + own_dispersion * least(total * total, {{ periods_per_cycle() }} * squares) as total_variance
    from running
)

select
    totals.sku,
    cast(totals.period - min(totals.period) over life + 1 as integer) as period_of_life,
    totals.date,
    totals.is_past,
    totals.units,
    {% for name in quantiles %}
    totals.units - totals.to_come + {{ quantile_of(name, 'totals.to_come', 'totals.is_whole') }} as {{ name }},
    {% endfor %}
    totals.sold + totals.total as cumulative_units,
    {% for name in quantiles %}
    max(totals.sold + {{ quantile_of(name, 'totals.total', 'totals.is_whole', 'sums') }}) over life
        as cumulative_{{ name }},
    {% endfor %}
    cast(totals.profile as integer) as profile,
    totals.method
from totals
{{ join_quantiles('totals.to_come', 'totals.variance', 'totals.is_whole') }}
{{ join_quantiles('totals.total', 'totals.total_variance', 'totals.is_whole', 'sums') }}
window life as (partition by totals.sku order by totals.period rows unbounded preceding)
order by totals.sku, totals.period
{% else %}
{{ no_rows(
    sku='varchar', period_of_life='integer', date='date', is_past='boolean', units='double', quantiles='double',
    cumulative_units='double', cumulative_quantiles='double', profile='integer', method='varchar',
) }}
{% endif %}
