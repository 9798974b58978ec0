-- Recent sales, as multiples of the series' level.
-- grain: sku, store, origin

select
    windows.sku,
    windows.store,
    windows.origin,
    levels.level,
    {% for window in ['latest', 'short', 'medium', 'long', 'year'] %}
    {{ window_rate(window, strength=2) }} / levels.level as {{ window }}_factor,
    {% endfor %}
    levels.peer_rate / levels.level as peer_ratio,
    {{ divide('windows.long_selling_periods', 'windows.long_exposure') }} as selling_share,
    {{ divide('windows.long_squares * windows.long_exposure', 'pow(windows.long_units, 2)') }}
    - 1 as volatility,
    windows.periods_since_sale
from {{ ref('panel.windows') }} as windows
inner join {{ ref('panel.levels') }} as levels
    on windows.series_id = levels.series_id and windows.origin = levels.origin
