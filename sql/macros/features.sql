{# Calls its body with each model in features/ that is joined to the examples, and the name and type of its values. #}
{% macro each_family() -%}
{%- for family in models('features') if is_joined(family) -%}
{%- set values = [] -%}
{%- for name, type in columns(family.relation).items() if name | lower not in family.grain -%}
{{ values.append((name, type)) or '' }}
{%- endfor -%}
{%- if values and has_rows(family.relation) -%}
{{ caller(family, values) }}
{%- endif -%}
{%- endfor -%}
{%- endmacro %}

{% macro is_joined(family) -%}
{{ 'yes' if family.grain and 'pooled' not in family.tags and not family.grain | reject('in', feature_keys) | list }}
{%- endmacro %}

{# A family's rows, with its keys in the types that the examples have. #}
{% macro with_plain_keys(relation, keys) -%}
{%- set casts = [] -%}
{%- for name, type in columns(relation).items() if name | lower in keys and name | lower in feature_keys -%}
{%- set wanted = 'DATE' if name | lower in ['origin', 'date'] else 'VARCHAR' -%}
{{ (casts.append('try_cast(%s as %s) as %s' % (name, wanted, name)) or '') if type != wanted }}
{%- endfor -%}
{{ '(select * replace (%s) from %s)' % (casts | join(', '), relation) if casts else relation }}
{%- endmacro %}

{# Stops the build if a family's keys lose their meaning in the examples' types, as two times of one day do. #}
{% macro refuse_odd_keys(family) -%}
{%- set rows = with_plain_keys(family.relation, family.grain) -%}
{%- if rows != family.relation -%}
    {%- for key in family.grain if key in ['origin', 'date'] -%}
    {%- set odd = query('select %s as value from %s where try_cast(%s as date) is null and %s is not null limit 1'
        % (key, family.relation, key, key)) -%}
    {{ fail('%s: its %s holds "%s", which is not a date. Give dates, or text such as 2024-03-31.'
        % (family.place, key, odd[0].value)) if odd }}
    {%- endfor -%}
    {%- set repeated = 'select 1 from %s group by %s having count(*) > 1' % (rows, family.grain | join(', ')) -%}
    {{ fail(family.place ~ ': it has several rows for one day, at different times. Cast its date to a date, and group
        by that.') if query(repeated) }}
{%- endif -%}
{%- endmacro %}

{# A value as learners take it: text, or a finite number. A date is the days from it to the example's date. #}
{% macro learnable(family, name, type) -%}
{%- set value = ('feature_' ~ family.name) | identifier ~ '.' ~ name | identifier -%}
{%- set kind = 'LIST' if type.endswith(']') else type.partition('(')[0] -%}
{%- if kind == 'VARCHAR' -%}
{{ value }}
{%- elif kind in ['ENUM', 'UUID'] -%}
cast({{ value }} as varchar)
{%- elif kind.startswith(('DATE', 'TIMESTAMP')) -%}
cast({{ days_between('cast(%s as date)' % value, 'examples.date') }} as float)
{%- elif kind == 'INTERVAL' -%}
cast(epoch({{ value }}) / 86400 as float)
{%- elif kind in ['FLOAT', 'DOUBLE'] -%}
case when abs({{ value }}) < 1e38 then cast({{ value }} as float) end
{%- elif kind in ['BOOLEAN', 'DECIMAL', '"NULL"'] or kind.endswith(('INT', 'INTEGER')) -%}
cast({{ value }} as float)
{%- else -%}
{{ fail('%s: the column %s is of type %s, which cannot be learned from. Make it a number, a text or a date, with
    one column for each part, or leave it out.' % (family.place, name, type)) }}
{%- endif -%}
{%- endmacro %}

{# The examples that features are joined to, with every key that a feature can have. #}
{% macro keyed_examples() -%}
select examples.*, series.style, series.category, series.city, series.region, series.country
from {{ ref('panel.examples') }} as examples
inner join {{ ref('panel.series') }} as series on examples.series_id = series.series_id
where examples.exposure > 0 and series.first_line is not null
{%- endmacro %}

{% macro each_filled_column(relation, skipped) -%}
{%- for name, type in columns(relation).items() if name not in skipped -%}
{{ caller(name, type) if has_rows(relation, name | identifier ~ ' is not null') }}
{%- endfor -%}
{%- endmacro %}
