-- What each series sold in the windows that end at its origin, and for how many periods it was available in them.
-- `prior` is the long window of a year earlier.
-- One row per sku, store and origin.
{% set windows = ['latest', 'short', 'medium', 'long', 'year'] %}
{% set year = cycles_per_year() | int %}
{% set long = cycles_in('long') | int %}

with origins as (
    select origins.*, origins.origin_period - series.first_period + 1 as periods_on_sale
    from {{ ref('panel.origins') }} as origins
    inner join {{ ref('panel.series') }} as series on origins.series_id = series.series_id
),

past as (
    select origins.origin_cycle, origins.origin_cycle - cycles.cycle as age, cycles.*
    from origins
    inner join {{ ref('panel.cycles') }} as cycles
        on origins.series_id = cycles.series_id
        and cycles.cycle between origins.origin_cycle - {{ year + long - 1 }} and origins.origin_cycle
),

sums as (
    select
        series_id,
        origin_cycle,
        {% for window in windows %}
        sum(case when age < {{ cycles_in(window) }} then units end) as {{ window }}_units,
        sum(case when age < {{ cycles_in(window) }} then lost end) as {{ window }}_lost,
        {% endfor %}
        sum(case when age >= {{ year }} then units end) as prior_units,
        sum(case when age >= {{ year }} then lost end) as prior_lost,
        sum(case when age - {{ year }} between 0 and {{ cycles_in('short') }} - 1 then units end) as prior_short_units,
        sum(case when age - {{ year }} between 0 and {{ cycles_in('short') }} - 1 then lost end) as prior_short_lost,
        sum(case when age < {{ long }} then squares end) as long_squares,
        sum(case when age < {{ long }} then selling_periods end) as long_selling_periods,
        max(last_selling_period) as last_selling_period
    from past
    group by series_id, origin_cycle
)

select
    origins.sku,
    origins.store,
    origins.origin,
    origins.series_id,
    origins.origin_cycle,
    origins.scored_steps > 0 as is_scored,
    origins.periods_on_sale,
    {% for window in windows %}
    coalesce(sums.{{ window }}_units, 0) as {{ window }}_units,
    greatest(0, least(origins.periods_on_sale, {{ cycles_in(window) }} * {{ periods_per_cycle() }})
        - coalesce(sums.{{ window }}_lost, 0)) as {{ window }}_exposure,
    {% endfor %}
    coalesce(sums.prior_units, 0) as prior_units,
    greatest(0, least(origins.periods_on_sale - {{ year }} * {{ periods_per_cycle() }}, {{ long }} * {{ periods_per_cycle() }})
        - coalesce(sums.prior_lost, 0)) as prior_exposure,
    coalesce(sums.prior_short_units, 0) as prior_short_units,
    greatest(0, least(origins.periods_on_sale - {{ year }} * {{ periods_per_cycle() }}, {{ cycles_in('short') }} * {{ periods_per_cycle() }})
        - coalesce(sums.prior_short_lost, 0)) as prior_short_exposure,
    coalesce(sums.long_squares, 0) as long_squares,
    coalesce(sums.long_selling_periods, 0) as long_selling_periods,
    origins.origin_period - sums.last_selling_period as periods_since_sale
from origins
left join sums on origins.series_id = sums.series_id and origins.origin_cycle = sums.origin_cycle
