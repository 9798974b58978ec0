-- The stretch of time that the sales cover, in one row.
-- column first_day: The first day that the sales cover.
-- column as_of: The last day whose sales the forecast knows. It always ends a period.
-- column spacing: What one row of the sales covers: a day, a week or a month.
{% set survey %}
select
    min(source_file) as file,
    min(date) as earliest,
    max(date) as latest,
    case
        when count(*) < 4 then 'day'
        when count(distinct day(date)) = 1 or bool_and(date = last_day(date)) then 'month'
        when count(distinct {{ weekday_of('date') }}) = 1 then 'week'
        else 'day'
    end as spacing
from {{ ref('staging.sales_dates') }}
{% endset %}
{% set sales = query(survey)[0] %}
{{ refuse_finer_grain(sales) }}

{# From the last date of the sales to the first day that is not wholly known. #}
{% set is_partial = sales.spacing == 'day' and has_rows(ref('staging.partial_day')) %}
{% set may_idle = sales.spacing == 'day' and grain != 'day' %}
{% set days_on = 0 if is_partial else '1 + next_trade.idle_days' if may_idle else 1 %}
{% set span %}
with dates as (
    select date from {{ ref('staging.sales_dates') }}
),

covered as (
    select
        {{ period_start('min(date)', sales.spacing) }} as first_day,
        {{ period_end('max(date)', sales.spacing) }} as last_sale
    from dates
),

-- A chain that sells on most days, but has not on a Sunday for four weeks, finishes its week on Saturday.
next_trade as (
    {% set age = days_between('dates.date', 'covered.last_sale') %}
    select case when count(*) >= 20 then min(6 - {{ age }} % 7) else 0 end as idle_days
    from dates
    cross join covered
    where {{ age }} < 28
),

first_unknown as (
    select
        covered.first_day,
        covered.last_sale,
        {{ add_days('date ' ~ as_of | literal, 1) if as_of else add_days('covered.last_sale', days_on) }} as date
    from covered
    cross join next_trade
)

select
    first_day,
    last_sale,
    {{ add_days(period_start('date'), -1) }} as as_of,
    {{ sales.spacing | literal }} as spacing
from first_unknown
{% endset %}
{{ refuse_as_of(sales, query(span)[0]) }}
{# Without last_sale, so that a day which completes no period changes nothing. #}
select first_day, as_of, spacing from ({{ span }}) as span
