-- The recorded periods whose sales are wholly known. `stamp` changes whenever a period's score could.
-- grain: as_of, step
{% set largest = 2147483647 %}
{% set outcome = 'cast(round(1e6 * (outcomes.actual + 0.37 * outcomes.closed + 0.61 * outcomes.lost)) as bigint)' %}

with keys as (
    select sku, store, {{ text_hash("concat(sku, '|', store)", digits=7) }} as number from {{ ref('panel.series') }}
),

days as (
    select
        outcomes.date,
        sum(cast(floor({{ draw('keys.number', '%s %% %d' % (outcome, largest), seed=12) }} * {{ largest }}) as bigint))
            as checksum
    from {{ ref('record.outcomes') }} as outcomes
    inner join keys on {{ same(['sku', 'store'], 'outcomes', 'keys') }}
    group by outcomes.date
),

known as (
    select files.*
    from {{ ref('record.files') }} as files
    inner join {{ ref('staging.span') }} as span on files.last_day between span.first_day and span.as_of
    left join {{ ref('panel.gaps') }} as gaps on files.last_day >= gaps.first_day and files.date <= gaps.last_day
    where gaps.first_day is null and files.date >= span.first_day
        -- Weekly or monthly totals cannot be cut into other periods.
        and (span.spacing = 'day' or {{ is_present_period('files') }})
),

checksums as (
    select known.as_of, known.step, sum(days.checksum) as checksum
    from known
    left join days on days.date between known.date and known.last_day
    group by known.as_of, known.step
)

select known.*, {{ text_hash("concat_ws(' ', known.as_of, known.step, known.state, checksums.checksum)") }} as stamp
from known
inner join checksums on {{ same(['as_of', 'step'], 'known', 'checksums') }}
