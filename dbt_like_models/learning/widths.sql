-- By how much to scale the first guess at the variance: whatever had the least quantile loss on earlier folds.
-- A size band with few rows leans on its level, whose own row has a null band. With few periods, both lean on 1.
-- grain: fold, level, size_band
{% set level_rows = 300 %}

with folds as (select * from {{ ref('panel.folds') }}),

evidence as (
    select folds.fold, sum(older.steps) as periods
    from folds
    inner join folds as older on folds.fold < older.fold
    group by folds.fold
),

earlier as (
    select folds.fold, trials.level, trials.size_band, trials.width, trials.trials, trials.loss
    from folds
    inner join {{ ref('learning.width_trials') }} as trials on folds.fold < trials.fold
),

losses as (
    select fold, level, size_band, width, sum(trials) as trials, sum(loss) as loss
    from earlier
    group by grouping sets ((fold, level, size_band, width), (fold, level, width))
),

unscaled as (
    select *, max(case when width = 1 then loss end) over (partition by fold, level, size_band) as unscaled_loss
    from losses
),

ratios as (select *, coalesce({{ divide('loss', 'unscaled_loss') }}, 1 + loss) as ratio from unscaled),

levels as (select * from ratios where size_band is null),

scores as (
    select
        bands.fold,
        bands.level,
        bands.size_band,
        bands.width,
        (bands.trials * bands.ratio + {{ level_rows }} * levels.ratio) / (bands.trials + {{ level_rows }})
        + 0.2 * pow(ln(bands.width), 2) / evidence.periods as score
    from ratios as bands
    inner join levels on {{ same(['fold', 'level', 'width'], 'bands', 'levels') }}
    inner join evidence on bands.fold = evidence.fold
),

best as (
    select fold, level, size_band, width
    from scores
    qualify row_number() over (partition by fold, level, size_band order by round(score, 6), width) = 1
),

known_groups as (
    select groups.*, folds.fold
    from {{ ref('panel.groups') }} as groups
    inner join {{ ref('panel.series') }} as series on groups.series_id = series.series_id
    inner join folds on series.first_line <= folds.origin
),

pooling as (
    {% call(name, keys) each_rollup('union all') %}
    select fold, '{{ name }}' as level, 1 - count(distinct {{ name }}) / count(*) as share
    from known_groups
    group by fold
    {% endcall %}
)

-- A roll-up's errors are mostly common to all its rows, so a cycle is one observation of them. Few observations call
-- for a wider band: Student's t with n degrees of freedom is about 1 + 1.7 / n times the normal's variance at p90.
select
    best.fold,
    best.level,
    best.size_band,
    best.width * (1 + 1.7 * coalesce(pooling.share, 0) * {{ periods_per_cycle() }} / evidence.periods) as width
from best
inner join evidence on best.fold = evidence.fold
left join pooling on {{ same(['fold', 'level'], 'best', 'pooling') }}
