-- The category's weather effect on the date, over its effect on the sales that make the series' level. Last year's
-- sales had weather of their own, which the second multiplier takes back out. Only where the weather earned its place.
-- grain: sku, store, origin, date
-- requires: learning.weather_levels

with levels as (select * from {{ ref('learning.weather_levels') }}),

dates as (
    select
        levels.category,
        levels.city,
        ahead.origin_cycle,
        ahead.period,
        {{ weather_score('fits', 'ahead.%s') }} as score,
        case when last_year.city is not null then {{ weather_score('fits', 'last_year.%s') }} end as score_then
    from levels
    inner join {{ ref('learning.weather_fits') }} as fits on {{ same(['category', 'origin_cycle'], 'levels', 'fits') }}
    inner join {{ ref('learning.weather_terms') }} as ahead on {{ same(['city', 'origin_cycle'], 'levels', 'ahead') }}
    inner join {{ ref('learning.weather_gates') }} as gates
        on {{ same(['category', 'origin_cycle'], 'levels', 'gates') }} and {{ step_band('ahead.step') }} = gates.band
    left join {{ ref('panel.counterparts') }} as counterparts
        on {{ same(['origin', 'period'], 'ahead', 'counterparts') }}
    left join {{ ref('learning.weather_cycles') }} as last_year
        on ahead.city = last_year.city and counterparts.cycle_then = last_year.cycle
    where gates.used and ahead.step > 0
),

-- A young series has sold in only the newest part of the longer windows, whose weather is nearer the shorter one's.
own_windows as (
    select
        windows.*,
        series.category,
        series.city,
        levels.latest_score,
        levels.short_score,
        levels.prior_score,
        {% for window, inner in [('long', 'short'), ('year', 'long')] %}
        {% set periods, inner_periods = periods_in(window) | int, periods_in(inner) | int %}
        levels.{{ inner }}_score + (levels.{{ window }}_score - levels.{{ inner }}_score)
        * greatest(0, least(1, (windows.periods_on_sale - {{ inner_periods }}) / {{ periods - inner_periods }}))
            as {{ window }}_score,
        {% endfor %}
        {{ tapered('windows', 'exposure') }} as exposure
    from {{ ref('panel.windows') }} as windows
    inner join {{ ref('panel.series') }} as series on windows.series_id = series.series_id
    inner join levels on {{ same(['category', 'city'], 'series', 'levels') }} and windows.origin_cycle = levels.origin_cycle
),

own_levels as (
    select *, coalesce({{ divide(taper('%s_score * %s_exposure'), 'exposure') }}, short_score) as score
    from own_windows
)

select
    examples.sku,
    examples.store,
    examples.origin,
    examples.date,
    {% for window in ['latest', 'short', 'long', 'prior'] %}
    exp(3 * (own_levels.{{ window }}_score - own_levels.score)) as {{ window }}_factor,
    {% endfor %}
    exp(3 * (dates.score_then - own_levels.score)) as last_year_factor,
    {{ weather_multiple('0.5 * coalesce(coalesce(own_levels.prior_score, own_levels.score) - dates.score_then, 0)') }} as last_year_multiplier,
    {{ weather_multiple('dates.score - own_levels.score') }} as weather_multiplier
from {{ ref('panel.examples') }} as examples
inner join own_levels on {{ same(['series_id', 'origin_cycle'], 'examples', 'own_levels') }}
inner join dates
    on {{ same(['category', 'city', 'origin_cycle'], 'own_levels', 'dates') }} and examples.period = dates.period
