-- Whether the weather helps each category: the error of its sales by city and period, forecast by the mean of the
-- last weeks from every past origin, without and with the weather.
-- grain: category, step_band
-- column step_band: How far ahead the forecast looks.
-- column wape_without: The absolute error over the units sold, without the weather.
-- column wape_with: The same with the weather.
-- column gain: The share of the error that the weather removes.
-- column used: Whether the gain held before the backtest's oldest fold, so that the forecast follows the weather.
-- column basis: The weather that the score rests on: 'observed', which flatters it, 'issued' forecasts, or 'usual'.

with trials as (
    select
        category,
        band,
        {{ divide('sum(error_without)', 'sum(units)') }} as wape_without,
        {{ divide('sum(error_with)', 'sum(units)') }} as wape_with,
        case
            when sum(observed_rows) > 0 then 'observed'
            when sum(issued_rows) > 0 then 'issued'
            else 'usual'
        end as basis
    from {{ ref('weather.trials') }}
    group by category, band
)

select
    trials.category,
    case trials.band when 1 then '1-7 days' when 2 then '8-14 days' when 3 then '15-28 days' else 'over 28 days' end
        as step_band,
    trials.wape_without,
    trials.wape_with,
    1 - {{ divide('trials.wape_with', 'trials.wape_without') }} as gain,
    coalesce(gates.used, false) as used,
    trials.basis
from trials
left join {{ ref('weather.gates') }} as gates on {{ same(['category', 'band'], 'trials', 'gates') }}
order by trials.category, trials.band
