-- Every method's forecast for the backtest's and the live examples, beside what then sold.
-- Where a baseline has nothing to go by, the moving average stands in. One row per series_id and example_number.

select
    examples.series_id,
    examples.example_number,
    examples.origin,
    examples.period,
    examples.step,
    examples.exposure,
    case when examples.cycle <= 0 then coalesce(history.actual, 0) end as actual,
    {% for baseline in models('baselines') %}
    cast(coalesce({{ baseline.name }}.units, moving_average.units) as float) as {{ baseline.name }},
    {% endfor %}
    case when examples.exposure = 0 and fits.fit_origin is not null then 0 else lightgbm.units end as lightgbm,
    {{ divide('lightgbm.miss', 'lightgbm.units') }} as relative_miss
from {{ ref('panel.examples') }} as examples
inner join {{ ref('panel.folds') }} as folds on examples.origin = folds.origin
left join {{ ref('learning.fits') }} as fits on folds.fit_origin = fits.fit_origin
left join {{ ref('panel.history') }} as history on {{ same(['series_id', 'period'], 'examples', 'history') }}
{% for method in models('baselines') + [{'name': 'lightgbm', 'relation': ref('learning.lightgbm')}] %}
left join {{ method.relation }} as {{ method.name }}
    on examples.series_id = {{ method.name }}.series_id and examples.example_number = {{ method.name }}.example_number
{% endfor %}
where examples.is_scored
