{# What the staging models share. #}

{#
  What one row of a plan or of the weather covers: 'day', 'week' or 'month'. Beside sales totals, its rows are
  periods too if all are dated as the sales are, or all by a period's first day. Closed Sundays stay days.
#}
{% macro spacing_beside_sales(relation) -%}
{%- set spacing = query('select spacing from ' ~ ref('staging.span'))[0].spacing -%}
{%- set stamp = '(select max(date) from ' ~ ref('staging.sales_dates') ~ ')' -%}
{%- set unlike_sales -%}
    {%- if spacing == 'week' -%}
    {{ weekday_of('date') }} <> {{ weekday_of(stamp) }}
    {%- else -%}
    day(date) <> day({{ stamp }}) and (date <> last_day(date) or {{ stamp }} <> last_day({{ stamp }}))
    {%- endif -%}
{%- endset -%}
{%- if spacing == 'day' or has_rows(relation, unlike_sales)
    and has_rows(relation, 'date <> ' ~ period_start('date', spacing)) -%}
day
{%- else -%}
{{ spacing }}
{%- endif -%}
{%- endmacro %}

{# Stops the build if the rows of the sales are totals of longer periods than the grain. #}
{% macro refuse_finer_grain(sales) -%}
{%- if sales.spacing == 'week' and grain == 'day' -%}
    {%- set days = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] -%}
    {%- set day = sales.latest.weekday() -%}
    {{ fail(sales.file ~ ': all dates are ' ~ days[day] | title ~ "s, 7 days apart or a multiple of that, so each row
        is a week's total and days cannot be forecast. In fashcast.toml, set grain = \"week\", with week_start = \""
        ~ days[(day + 1) % 7] ~ '" if the date ends its week or week_start = "' ~ days[day] ~ '" if it starts it.') }}
{%- elif sales.spacing == 'month' and grain != 'month' -%}
    {{ fail(sales.file ~ ": all dates are the same day of a month, so each row is a month's total and " ~ grain
        ~ 's cannot be forecast. In fashcast.toml, set grain = "month".') }}
{%- endif -%}
{%- endmacro %}

{# Stops the build if as_of leaves nothing to forecast from. #}
{% macro refuse_as_of(sales, span) -%}
{%- set runs = sales.file ~ ' runs from ' ~ sales.earliest ~ ' to ' ~ sales.latest -%}
{%- set fix = '. Correct as_of, or remove it to forecast from the end of the sales.' -%}
{%- if as_of and as_of < span.first_day -%}
    {{ fail('fashcast.toml: as_of = ' ~ as_of ~ ' is before the first sale. ' ~ runs ~ fix) }}
{%- elif as_of and (as_of - span.last_sale).days > 366 -%}
    {{ fail('fashcast.toml: as_of = ' ~ as_of ~ ' is over a year after the last sale. ' ~ runs ~ fix) }}
{%- elif span.as_of < sales.earliest -%}
    {{ fail(runs ~ ', and no ' ~ grain ~ ' of it is complete' ~ (' by as_of = ' ~ as_of if as_of else '')
        ~ '. Add more sales, or set a finer grain or a later as_of in fashcast.toml.') }}
{%- endif -%}
{%- endmacro %}

{# The last day that the sales cover, also after as_of. #}
{% macro last_day_covered() -%}
{%- set last_day = period_end('max(date)', sales_spacing()) -%}
date {{ query('select %s as day from %s' % (last_day, ref('staging.sales_dates')))[0].day | literal }}
{%- endmacro %}
