{#
    The sales of groups of series, by cycle: units, exposure (series x periods on sale) and both summed over the windows
    that end with that cycle. A series counts from its first sales line, since before that nobody knew of it.
#}
{% macro pooled_cycles(series, keys) -%}
{%- set by = keys | join(', ') -%}
with members as (
    select series.*, known.cycle as known_cycle, greatest(coalesce(ended.cycle, 0), known.cycle) as last_cycle
    from {{ series }} as series
    inner join {{ ref('panel.calendar') }} as known on series.known_period = known.period
    left join {{ ref('panel.calendar') }} as ended on series.last_period = ended.period
),

-- A pool lasts until its windows have emptied, whether or not a new member joins it later.
lives as (
    select
        {{ by }},
        unnest(generate_series(min(known_cycle), least(max(last_cycle) + {{ cycles_in('year') }}, 0))) as cycle
    from members
    group by {{ by }}
),

changes as (
    select {{ by }}, cycle, 0 as joined, 0 as units, 0 as lost from lives
    union all
    select {{ by }}, known_cycle, 1, 0, 0 from members
    union all
    select {{ by }}, last_cycle + 1, -1, 0, 0 from members where last_cycle < 0
    union all
    select {{ by }}, cycles.cycle, 0, cycles.units, cycles.lost
    from {{ ref('panel.cycles') }} as cycles
    inner join members on cycles.series_id = members.series_id
    where cycles.cycle between members.known_cycle and members.last_cycle
),

pooled as (
    select
        {{ by }},
        cast(cycle as integer) as cycle,
        sum(units) as units,
        sum(lost) as lost,
        greatest(
            0, {{ periods_per_cycle() }} * sum(sum(joined)) over (partition by {{ by }} order by cycle) - sum(lost)
        ) as exposure
    from changes
    group by {{ by }}, cycle
)

select
    *,
    {% for window in ['short', 'long', 'year'] %}
    {% for measure in ['units', 'exposure'] %}
    sum({{ measure }}) over (
        partition by {{ by }} order by cycle rows {{ cycles_in(window) | int - 1 }} preceding
    ) as {{ window }}_{{ measure }},
    {% endfor %}
    {% endfor %}
    sum(lost) over (
        partition by {{ by }} order by cycle rows {{ cycles_in('long') | int - 1 }} preceding
    ) as long_lost
from pooled
{%- endmacro %}

{# Nested windows added up, so that recent cycles count most and a long closure still leaves something to go by.
   `sum` has a %s for the window's name. #}
{% macro taper(sum) -%}
({{ sum | replace('%s', 'short') }} + {{ sum | replace('%s', 'long') }} / 2 + {{ sum | replace('%s', 'year') }} / 16) / 1.5625
{%- endmacro %}

{% macro tapered(relation, measure) -%}
{{ taper(relation ~ '.%s_' ~ measure) }}
{%- endmacro %}

{% macro tapered_rate(relation) -%}
{{ divide(tapered(relation, 'units'), tapered(relation, 'exposure')) }}
{%- endmacro %}

{# A series' rate in one of panel.windows, pulled towards its level. Needs `windows` and `levels` in the query. #}
{% macro window_rate(window, strength) -%}
{%- set name = 'windows.' ~ window -%}
{{ shrink(name ~ '_units', name ~ '_exposure', 'levels.level', strength ~ ' * levels.strength') }}
{%- endmacro %}

{#
    How a pool of series sold some years before each date, as a multiple of how it sold as long before the origin, or,
    where that is too early, at the origin. `wanted` has the pool's key, origin_cycle and cycle_then.
#}
{% macro pooled_season(wanted, cycles, key, extra_years=0) -%}
{%- set usual = 'nullif(coalesce(%s, %s), 0)' % (tapered_rate('origin_then'), tapered_rate('origin_now')) -%}
select
    wanted.*,
    case when date_then.exposure > 0 and ({{ extra_years }} = 0 or origin_then.cycle is not null)
        then {{ shrink('date_then.units', 'date_then.exposure', usual, 'least(10, 1000 * %s)' % usual) }} / {{ usual }}
    end as season
from {{ wanted }} as wanted
{% for name, cycle in [
    ('date_then', 'wanted.cycle_then - %s * %s' % (extra_years, cycles_per_year())),
    ('origin_now', 'wanted.origin_cycle'),
    ('origin_then', 'wanted.origin_cycle - (1 + %s) * %s' % (extra_years, cycles_per_year())),
] %}
left join {{ cycles }} as {{ name }} on wanted.{{ key }} = {{ name }}.{{ key }} and {{ cycle }} = {{ name }}.cycle
{% endfor %}
{%- endmacro %}
