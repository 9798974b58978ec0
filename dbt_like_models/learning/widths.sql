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

losses as (
    select folds.fold, trials.level, trials.size_band, trials.width, sum(trials.trials) as trials, sum(trials.loss) as loss
    from folds
    inner join {{ ref('learning.width_trials') }} as trials on folds.fold < trials.fold
    group by grouping sets (
        (folds.fold, trials.level, trials.size_band, trials.width), (folds.fold, trials.level, trials.width)
    )
),

relative as (
    select
        *,
        coalesce({{ divide('loss', 'max(case when width = 1 then loss end) over (partition by fold, level, size_band)') }}, 1 + loss) as relative_loss
    from losses
),

scores as (
    select
        bands.fold,
        bands.level,
        bands.size_band,
        bands.width,
        (bands.trials * bands.relative_loss + {{ level_rows }} * levels.relative_loss) / (bands.trials + {{ level_rows }})
        + 0.2 * pow(ln(bands.width), 2) / evidence.periods as score
    from relative as bands
    inner join relative as levels on {{ same(['fold', 'level', 'width'], 'bands', 'levels') }} and levels.size_band is null
    inner join evidence on bands.fold = evidence.fold
)

select fold, level, size_band, width
from scores
qualify row_number() over (partition by fold, level, size_band order by round(score, 6), width) = 1
