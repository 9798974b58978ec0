-- The response to the weather of each category that uses it, as learned by the oldest fold's origin. So one version
-- of the history serves every fold. `centre` is the city's mean score until then, which stands for no effect.
-- grain: category, city
-- tags: held
-- requires: weather.gates

with fits as (
    select * from {{ ref('weather.fits') }}
    where origin_cycle = (select min(folds.origin_cycle) from {{ ref('panel.folds') }} as folds)
        and category in (select gates.category from {{ ref('weather.gates') }} as gates where gates.used)
),

centres as (
    select fits.category, terms.city, avg({{ summable(weather_score('fits', 'terms.%s')) }}) as centre
    from fits
    inner join {{ ref('weather.terms') }} as terms on fits.origin_cycle >= terms.cycle
    where terms.step <= 0
    group by fits.category, terms.city
)

select fits.*, centres.city, centres.centre
from fits
inner join centres on fits.category = centres.category
