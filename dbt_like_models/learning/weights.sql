-- Each method's weight at each origin. One baseline gets a share if, on earlier folds, that would have cut the error
-- by more than chance. Without LightGBM, it takes over whole or not at all.
-- grain: origin, method
-- audit: weight between 0 and 1
{% set challengers = methods | reject('==', 'lightgbm') | list %}
{% set rows_per_fold = 40000 %}

with defaults as (select * from {{ ref('learning.defaults') }}),

backtest as (select * from {{ ref('learning.candidates') }} where actual is not null),

shares as (select unnest(generate_series(1, 4)) / 4 as share),

sizes as (select origin, count(*) as size from backtest group by origin),

earlier as (
    select
        backtest.*,
        defaults.origin as choosing_origin,
        defaults.method as default_method,
        {{ forecast_of('defaults.method', 'backtest') }} as default_units
    from backtest
    inner join sizes on backtest.origin = sizes.origin
    inner join defaults on backtest.period <= defaults.origin_period
    inner join defaults as tested on backtest.origin = tested.origin
    where {{ draw('backtest.series_id', 'backtest.example_number', seed=4) }} < {{ rows_per_fold }} / sizes.size
        -- In its second year a model learns to use last year, so a much younger one says little about it.
        and not coalesce(defaults.years > 1 and tested.years < least(2, 0.85 * defaults.years), false)
),

trials as (
    {% for challenger in challengers or ['lightgbm'] %}
    select
        earlier.choosing_origin as origin,
        earlier.default_method,
        '{{ challenger }}' as challenger,
        shares.share,
        count(distinct earlier.period) as periods,
        1 - {{ divide(
            'sum(%s)' % miss('earlier.default_units + shares.share * (earlier.%s - earlier.default_units)' % challenger, 'earlier.actual'),
            'sum(%s)' % miss('earlier.default_units', 'earlier.actual')
        ) }} as gain
    from earlier
    cross join shares
    where earlier.default_units is not null and (shares.share = 1 or earlier.default_method = 'lightgbm')
    group by earlier.choosing_origin, earlier.default_method, shares.share
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

winners as (
    select origin, challenger, share
    from trials
    where gain > 0.02 + 0.6 / sqrt(periods)
    qualify row_number() over (partition by origin order by round(gain, 6) desc, challenger asc, share asc) = 1
),

weights as (
    select defaults.origin, defaults.method, 1 - coalesce(winners.share, 0) as weight
    from defaults
    left join winners on defaults.origin = winners.origin
    union all
    select origin, challenger as method, share as weight from winners
)

select origin, method, cast(weight as double) as weight from weights
where weight > 0
