-- How the style, the store, and the category in the city have sold of late, each over its own longer run.
-- grain: sku, store, origin

with local as (
    select
        category,
        city,
        period,
        {% for window in ['short', 'long'] %}
        {% for measure in ['units', 'exposure'] %}
        sum({{ measure }}) over (
            partition by category, city order by period rows {{ periods_in(window) | int - 1 }} preceding
        ) as {{ window }}_{{ measure }},
        {% endfor %}
        {% endfor %}
        cycle
    from {{ ref('panel.neutral_category_sales') }}
)

select
    {% for name, pool in {'style': 'styles', 'store': 'stores', 'category_city': 'local'}.items() %}
    {% set usual = 'nullif(%s, 0)' % divide(pool ~ '.long_units', pool ~ '.long_exposure') %}
    {{ shrink(pool ~ '.short_units', pool ~ '.short_exposure', usual, 10) }} / {{ usual }} as {{ name }}_trend,
    {% endfor %}
    origins.sku,
    origins.store,
    origins.origin
from {{ ref('panel.origins') }} as origins
inner join {{ ref('panel.series') }} as series on origins.series_id = series.series_id
left join {{ ref('panel.style_cycles') }} as styles
    on series.style = styles.style and origins.origin_cycle = styles.cycle
left join {{ ref('panel.store_cycles') }} as stores
    on series.store = stores.store and origins.origin_cycle = stores.cycle
left join local on {{ same(['category', 'city'], 'series', 'local') }} and origins.origin_period = local.period
