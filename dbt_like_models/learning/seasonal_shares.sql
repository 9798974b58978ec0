-- The share that the seasonal average has beside LightGBM by week or month. A few years hold each season only a few
-- times, and the two err differently. So the share needs no margin for chance, and even a young fold can speak for it.
-- An average that errs far more than LightGBM gets none: it misses something known ahead, and any gain was luck.
-- grain: origin
{% set largest_error_ratio = 1.25 %}

with tested as (
    select origin
    from {{ ref('learning.defaults') }}
    where method = 'lightgbm' and years > 1 and {{ grain != 'day' and 'seasonal_average' in methods }}
),

backtest as (
    select candidates.*
    from {{ ref('learning.candidates') }} as candidates
    inner join tested on candidates.origin = tested.origin
    where candidates.actual is not null
),

shares as (select unnest([0, 1, 2, 4]) / 4 as share),

losses as (
    select
        backtest.period,
        shares.share,
        sum({{ miss(
            'backtest.lightgbm + shares.share * (backtest.seasonal_average - backtest.lightgbm)', 'backtest.actual'
        ) }}) as loss
    from backtest
    cross join shares
    group by backtest.period, shares.share
),

known as (
    select defaults.origin, losses.share, cast(sum(losses.loss) as float) as loss
    from {{ ref('learning.defaults') }} as defaults
    inner join losses on defaults.origin_period >= losses.period
    where defaults.method = 'lightgbm'
    group by defaults.origin, losses.share
)

select known.origin, known.share
from known
inner join known as alone on known.origin = alone.origin and alone.share = 1
inner join known as without on known.origin = without.origin and without.share = 0
where known.share = 0 or (known.share < 1 and alone.loss <= {{ largest_error_ratio }} * without.loss)
qualify row_number() over (partition by known.origin order by known.loss, known.share) = 1
