-- Each profile's life curve: its launches' rate at each age, as a multiple of their mean rate.
-- Profile 0 is all launches. Large launches count for more, but only by the root of their size.
-- grain: origin, profile, age
-- skip_unless: launches.aligned

with known as (
    select
        lives.origin,
        lives.article_id,
        lives.age,
        lives.units,
        lives.exposure * lives.season as exposure,
        profiles.profile
    from {{ ref('launches.aligned') }} as lives
    left join {{ ref('launches.profiles') }} as profiles on {{ same(['origin', 'article_id'], 'lives', 'profiles') }}
    where lives.exposure > 0
),

members as (
    select origin, article_id, age, units, exposure, profile from known where profile is not null
    union all
    select origin, article_id, age, units, exposure, 0 as profile from known
),

-- A first curve gives each launch its volume, so that the launches which reach an age do not lend it their size.
curved as (select *, {{ ratio_over('exposure', 'origin, profile, age') }} as curve from members),

sized as (select *, {{ ratio_over('exposure * curve', 'origin, profile, article_id') }} as volume from curved),

ages as (
    select
        origin,
        profile,
        age,
        count(*) as launches,
        (sum({{ summable('units / sqrt(volume)') }}) + 0.01)
        / (sum({{ summable('exposure * sqrt(volume)') }}) + 0.01) as rate
    from sized
    group by origin, profile, age
),

scaled as (
    select
        *,
        rate * sum(launches) over (partition by origin, profile)
        / (sum({{ summable('rate * launches') }}) over (partition by origin, profile) + 0.0001) as multiple
    from ages
)

select origin, profile, age, launches, multiple from scaled
