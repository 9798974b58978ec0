-- Says so when the backtest error rests on weather that was observed, not forecast.

select
    'weather' as source,
    'observed_weather' as kind,
    0 as rows,
    concat(
        'The backtest takes observed weather as its forecast for ', max(reach.days), ' days ahead, which flatters ',
        'its error. Add past forecasts, with the column issued, to score those instead.'
    ) as message
from {{ ref('evaluation.weather_effect') }} as effects
cross join {{ ref('panel.weather_reach') }} as reach
where effects.used and effects.basis = 'observed'
having count(*) > 0
