-- Each series' sales on each weekday of the long window before its origin. Empty unless the grain is day.
-- One row per series_id, origin_cycle and weekday with any history.
{% set long = cycles_in('long') | int %}
{% set plan = ref('panel.plan') %}
{% set has_promo = 'promo' in columns(plan) %}

with days as (
    select
        history.*,
        history.period % 7 as weekday,
        {{ 'coalesce(' ~ planned(plan, 'promo') ~ ', 0) > 0' if has_promo else 'false' }} as is_promo
    from (
        select history.*, series.sku, series.store, calendar.date
        from {{ ref('panel.neutral_history') }} as history
        inner join {{ ref('panel.series') }} as series on history.series_id = series.series_id
        inner join {{ ref('panel.calendar') }} as calendar on history.period = calendar.period
    ) as history
    {{ join_plan(plan, 'history') if has_promo }}
    where {{ grain == 'day' }}
),

looks as (
    select series_id, origin_cycle, origin_cycle - unnest(generate_series(0, {{ long - 1 }})) as cycle
    from {{ ref('panel.origins') }}
)

select
    looks.series_id,
    looks.origin_cycle,
    days.weekday,
    sum(days.units) as units,
    sum(days.lost) as lost,
    count(case when days.units > 0 then 1 end) as selling_days,
    sum(case when days.is_promo then days.units else 0 end) as promo_units,
    count(case when days.is_promo and days.units > 0 then 1 end) as promo_selling_days
from looks
inner join days on looks.series_id = days.series_id and looks.cycle = days.cycle
group by looks.series_id, looks.origin_cycle, days.weekday
