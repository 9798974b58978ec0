-- Each series' units per period at its origin, pulled towards its peers' so that it is never zero.
-- The learner forecasts a multiple of level x usual_share. One row per sku, store and origin.

with stores as (select * from {{ ref('panel.store_cycles') }}),

chain as (
    select
        stores.cycle,
        sum({{ summable(tapered('stores', 'units')) }}) as units,
        sum({{ summable(tapered('stores', 'exposure')) }}) as exposure
    from stores
    group by stores.cycle
),

pools as (
    select
        windows.*,
        {% for pool in ['categories', 'styles', 'stores'] %}
        {{ tapered(pool, 'units') }} as {{ pool }}_units,
        {{ tapered(pool, 'exposure') }} as {{ pool }}_exposure,
        {% endfor %}
        coalesce(peaks.usual_share, 1) as usual_share,
        coalesce(nullif({{ divide('chain.units', 'chain.exposure') }}, 0), 1e-6) as chain_rate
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

-- Peers count for one unit sold, or for less where units are small fractions.
weighed as (select *, least(1, 100 * chain_rate) as strength from pools),

peers as (
    select
        *,
        {% set category_rate = shrink('categories_units', 'categories_exposure', 'chain_rate', 'strength') %}
        {{ shrink('styles_units', 'styles_exposure', category_rate, 'strength') }}
        * {{ shrink('stores_units', 'stores_exposure', 'chain_rate', 'strength') }} / chain_rate as peer_rate,
        {{ tapered('weighed', 'units') }} as units,
        {{ tapered('weighed', 'exposure') }} as exposure,
        {{ divide('long_units', 'long_exposure') }} as mean,
        {{ divide('long_squares', 'long_exposure') }} as mean_square
    from weighed
)

select
    sku,
    store,
    origin,
    series_id,
    origin_cycle,
    {{ shrink('units', 'exposure', 'peer_rate', 'strength') }} as level,
    peer_rate,
    usual_share,
    strength,
    -- The variance beyond Poisson's, over the squared mean. Sparse and young series lean on a prior.
    0.003 + 0.3 / (1 + long_exposure) + 0.4 * coalesce(
        (greatest(0, mean_square - mean * mean - strength * mean) + strength * strength)
        / (mean * mean + strength * strength / 2),
        1
    ) as dispersion
from peers
