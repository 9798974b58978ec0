-- The plan's numbers, the price and the holidays of each of Chronos's pools, over its history and its forecast.
-- Each is the weighted mean over the members on sale; a price is first divided by that member's mean price.
-- `known` has them by place, as bench.histories has the past.
-- grain: origin_period, pool
{% set members_per_origin = 3000 %}
{% set names = [] %}

with poolings as (select * from {{ ref('bench.poolings') }} where method = 'chronos'),

-- The largest members speak for a large pool, which spares a row for every series and period.
ranked as (
    select
        members.*,
        poolings.periods,
        poolings.steps,
        row_number() over (
            partition by members.origin_period, members.pool
            order by members.share is null asc, members.weight desc, members.series_id asc
        ) <= ceil({{ members_per_origin }} / poolings.pools) as is_large
    from {{ ref('bench.members') }} as members
    inner join poolings on {{ same(['method', 'origin_period'], 'members', 'poolings') }}
),

largest as (select * from ranked where is_large),

lives as (
    select *, unnest(generate_series(first_period, least(last_period, origin_period + steps))) as period
    from largest
),

dated as (
    select lives.*, series.sku, series.store, series.country, series.region, calendar.date
    from lives
    inner join {{ ref('panel.series') }} as series on lives.series_id = series.series_id
    inner join {{ ref('panel.calendar') }} as calendar on lives.period = calendar.period
),

planned as (
    select
        {% call(value, is_price) each_known_ahead() %}
        {{ names.append('known_%d' % names | length) or '' }}
        {% set mean = 'avg(%s) over (partition by dated.origin_period, dated.series_id)' % summable(value) %}
        {{ summable(divide(value, mean) if is_price else value) }} as {{ names | last }},
        {% endcall %}
        dated.origin_period,
        dated.pool,
        dated.weight,
        cast(dated.period - dated.origin_period + dated.periods - 1 as integer) as place
    from dated
    {{ join_known_ahead('dated') }}
),

means as (
    select
        {% for name in names %}
        sum(weight * {{ name }}) / sum(case when {{ name }} is not null then weight end) as {{ name }},
        {% endfor %}
        origin_period,
        pool,
        place
    from planned
    group by origin_period, pool, place
)

select
    origin_period,
    pool,
    array_agg(struct_pack(
        {% for name in names %}
        {{ name }} := cast({{ name }} as float),
        {% endfor %}
        place := place
    )) as known
from means
group by origin_period, pool
