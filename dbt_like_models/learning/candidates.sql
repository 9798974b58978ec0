-- Every method's forecast for the backtest's and the live examples, beside what then sold.
-- Where a baseline has nothing to go by, the moving average stands in. One row per series_id and example_number.

select
    examples.series_id,
    examples.example_number,
    examples.origin,
    examples.period,
    examples.step,
    examples.exposure,
    case when examples.cycle <= 0 then coalesce(history.units, 0) end as actual,
    {% for baseline in models('baselines') %}
    cast(coalesce({{ baseline.name }}.units, moving_average.units) as float) as {{ baseline.name }},
    {% endfor %}
    case when examples.exposure = 0 and folds.fit_origin in (
        select fits.fit_origin from {{ ref('learning.fits') }} as fits
    ) then 0 else cast(lightgbm.units as float) end as lightgbm
from {{ ref('panel.examples') }} as examples
inner join {{ ref('panel.folds') }} as folds on examples.origin = folds.origin
left join {{ ref('panel.history') }} as history on examples.series_id = history.series_id and examples.period = history.period
{% for method in models('baselines') + [{'name': 'lightgbm', 'relation': ref('learning.lightgbm')}] %}
left join {{ method.relation }} as {{ method.name }}
    on examples.series_id = {{ method.name }}.series_id and examples.example_number = {{ method.name }}.example_number
{% endfor %}
where examples.is_scored
