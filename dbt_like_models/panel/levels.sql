-- Each series' units per period at its origin, pulled towards its peers' so that it is never zero.
-- The learner forecasts a multiple of this level. One row per sku, store and origin.

with stores as (select * from {{ ref('panel.store_cycles') }}),

chain as (
    select
        cycle,
        {{ divide('sum(' ~ summable(tapered('stores', 'units')) ~ ')', 'sum(' ~ summable(tapered('stores', 'exposure')) ~ ')') }} as rate
    from stores
    group by cycle
),

pools as (
    select
        windows.*,
        coalesce(peaks.usual_share, 1) as usual_share,
        coalesce(nullif(chain.rate, 0), 1e-6) as chain_rate,
        {% for pool in ['categories', 'styles', 'stores'] %}
        {{ tapered(pool, 'units') }} as {{ pool }}_units,
        {{ tapered(pool, 'exposure') }} as {{ pool }}_exposure,
        {% endfor %}
        -- Peers count for one unit sold, or for less where units are small fractions.
        least(1, coalesce(nullif(chain.rate, 0), 1e-6) * 100) as strength
    from {{ ref('panel.windows') }} as windows
    inner join {{ ref('panel.series') }} as series on windows.series_id = series.series_id
    left join chain on windows.origin_cycle = chain.cycle
    left join {{ ref('panel.category_cycles') }} as categories
        on series.category = categories.category and windows.origin_cycle = categories.cycle
    left join {{ ref('panel.style_cycles') }} as styles
        on series.style = styles.style and windows.origin_cycle = styles.cycle
    left join {{ ref('panel.peaks') }} as peaks
        on series.category = peaks.category and windows.origin_cycle = peaks.origin_cycle
    left join stores on series.store = stores.store and windows.origin_cycle = stores.cycle
),

peers as (
    select
        *,
        {% set category_rate = shrink('categories_units', 'categories_exposure', 'chain_rate', 'strength') %}
        {{ shrink('styles_units', 'styles_exposure', category_rate, 'strength') }}
        * {{ shrink('stores_units', 'stores_exposure', 'chain_rate', 'strength') }} / chain_rate as peer_rate
    from pools
)

select
    sku,
    store,
    origin,
    series_id,
    origin_cycle,
    {{ shrink(tapered('peers', 'units'), tapered('peers', 'exposure'), 'peer_rate', 'strength') }} as level,
    peer_rate,
    usual_share,
    -- The variance of its periods beyond Poisson's, over the squared mean; sparse and young series lean on a prior.
    0.003 + 0.3 / (1 + long_exposure) + 0.4 * coalesce({{ divide(
        'greatest(0, long_squares * long_exposure - pow(long_units, 2) - strength * long_units * long_exposure) + pow(strength * long_exposure, 2)',
        'pow(long_units, 2) + pow(strength * long_exposure, 2) / 2'
    ) }}, 1) as dispersion,
    strength
from peers
