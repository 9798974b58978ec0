-- True for a row of the weather, `lines`, that was unknown at the origin `cut`.
{% set reach = '(select cast(days as integer) from %s)' % ref('panel.weather_reach') %}
{% set calendar = ref('panel.calendar') %}

-- Months differ in length, so a forecast that covers three of them does so at every origin.
lines.date > greatest(
    {{ cut }} + {{ reach }},
    (
        select max(last_day) from {{ calendar }}
        where period <= {{ period_number(cut) }} + (
            select count(*) from {{ calendar }} as ahead, {{ ref('staging.span') }} as span
            where ahead.last_day between span.as_of + 1 and span.as_of + {{ reach }}
        )
    )
)
-- A later issue stands in for the observation, unless every origin that sees its date had a forecast of its own.
or coalesce(lines.issued > {{ cut }}, false) and lines.date > {{ cut }} and exists (
    select 1 from {{ ref('sources.weather') }} as earlier
    where earlier.date = lines.date and earlier.city is not distinct from lines.city and earlier.issued <= (
        select least({{ cut }}, min(last_day)) from {{ calendar }}
        where ends_cycle and last_day + {{ reach }} >= lines.date
    )
)
