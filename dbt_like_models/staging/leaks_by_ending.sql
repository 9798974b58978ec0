-- Undated columns that tell which products or stores have stopped selling, as today's status or stock does, or when.
-- Only those that began in the same four weeks are compared, since a season's name tells as much and is known ahead.
-- grain: source, name

with variety as (
    select source, name, count(distinct text) as texts from {{ ref('staging.undated_values') }} group by source, name
),

lives as (
    select
        cells.source,
        cells.name,
        cells.day,
        cells.is_attribute,
        totals.last_sale,
        case
            when variety.texts <= 6 then cells.text
            when cells.text is not null and coalesce(cells.number, 1) > 0 then 'some'
        end as state,
        floor(totals.days_since_first / 28) as cohort,
        -- The selling days that it would have had since its last one.
        totals.days_since_last * totals.selling_days / (totals.days_since_first - totals.days_since_last + 7) as missed,
        totals.days_since_last
    from {{ ref('staging.undated_values') }} as cells
    inner join {{ ref('staging.sales_totals') }} as totals on {{ same(['source', 'key'], 'cells', 'totals') }}
    inner join variety on {{ same(['source', 'name'], 'cells', 'variety') }}
    where totals.measure = 'units sold'
),

judged as (
    select *, case when missed >= 5 and days_since_last >= 14 then 1 else 0 end as has_stopped
    from lives
    where not is_attribute and (missed >= 5 or missed <= 2)
),

shares as (
    select
        *,
        avg(has_stopped) over (partition by source, name, cohort) as in_cohort,
        avg(has_stopped) over (partition by source, name, state) as in_state
    from judged
)

select source, name from shares
group by source, name
having sum(pow(has_stopped - in_cohort, 2)) >= 3
    and sum(pow(has_stopped - in_state, 2)) < 0.2 * sum(pow(has_stopped - in_cohort, 2))

union distinct

select source, name from lives
group by source, name
having count(distinct day) >= 3 and count(case when day = last_sale then 1 end) >= 0.8 * count(day)
