-- Recent sales over those of the same weeks a year earlier.
-- grain: sku, store, origin
-- requires: panel.second_year

with growth as (
    select
        {% for window in ['short', 'long'] %}
        {% set factor = window_rate(window, strength=10) ~ ' / ' ~ window_rate('prior_' ~ window, strength=10) %}
        case when windows.prior_long_exposure > 0 then {{ factor }} end as {{ window }}_factor,
        {% endfor %}
        windows.sku,
        windows.store,
        windows.origin
    from {{ ref('panel.windows') }} as windows
    inner join {{ ref('panel.levels') }} as levels
        on windows.series_id = levels.series_id and windows.origin_cycle = levels.origin_cycle
)

select *, pow(short_factor, 0.1) * pow(long_factor, 0.15) as growth_multiplier
from growth
