-- The mean of each weather term in each city, by cycle and over the windows that end with it.
-- grain: city, cycle
-- requires: features.weather

with cycles as (
    select
        {% call(term) each_term() %}
        {{ summable('avg(%s)' % term) }} as {{ term }},
        {% endcall %}
        city,
        cycle
    from {{ ref('learning.weather_terms') }}
    where step <= 0
    group by city, cycle
)

select
    {% call(term) each_term() %}
    {{ term }},
    {% for window in ['short', 'long', 'year'] %}
    avg({{ term }}) over {{ window }}_window as {{ window }}_{{ term }},
    {% endfor %}
    {{ divide(taper('sum(' ~ term ~ ') over %s_window'), taper('count(' ~ term ~ ') over %s_window')) }} as tapered_{{ term }},
    {% endcall %}
    city,
    cycle
from cycles
window
{% for window in ['short', 'long', 'year'] %}
    {{ window }}_window as (partition by city order by cycle range {{ cycles_in(window) | int - 1 }} preceding){{ ',' if not loop.last }}
{% endfor %}
