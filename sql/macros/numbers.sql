{# Null where the divisor is zero, on every engine. #}
{% macro divide(numerator, denominator) -%}
(({{ numerator }}) / nullif({{ denominator }}, 0))
{%- endmacro %}

{# Rounds to a binary fraction. Sums of these are exact, so they do not depend on the order in which threads add. #}
{% macro summable(value) -%}
(round(cast({{ value }} as double) * 65536) / 65536)
{%- endmacro %}

{# Single precision, whose sums in double precision do not depend on the order of adding, and keep tiny rates. #}
{% macro exactly_summable(value) -%}
cast(cast({{ value }} as float) as double)
{%- endmacro %}

{# True where no value exceeds the next. #}
{% macro ascending(values) -%}
{% for value in values[1:] %}{{ values[loop.index0] }} <= {{ value }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# A rate pulled towards a prior, which counts for as much as `strength` units sold. #}
{% macro shrink(units, exposure, prior, strength) -%}
((coalesce({{ units }}, 0) + {{ strength }}) / (coalesce({{ exposure }}, 0) + {{ strength }} / ({{ prior }})))
{%- endmacro %}

{# A repeatable draw from [0, 1) for two integers. Plain arithmetic, so that every SQL engine draws the same. #}
{% macro draw(first, second, seed) -%}
{%- set prime = 2147483647 -%}
{%- set spread = 'cast(%s as bigint) * 1103515245 + cast(%s as bigint) * 214013453' % (first, second) -%}
{%- set mixed = '((%s + %d) %% %d)' % (spread, seed * 7919, prime) -%}
({{ mixed }} * {{ mixed }} % {{ prime }} * {{ mixed }} % {{ prime }} / {{ prime }})
{%- endmacro %}

{# Null, not NaN, where either side never varies. #}
{% macro correlation(first, second) -%}
nullif(corr({{ first }}, {{ second }}), cast('nan' as double))
{%- endmacro %}

{# Two-sided, by Fisher's transformation. The normal tail is Abramowitz and Stegun's 26.2.16, good to 2e-5. #}
{% macro correlation_p_value(correlation, count) -%}
{%- set size = 'least(abs(%s), 0.999999)' % correlation -%}
{%- set z = '(ln((1 + %s) / (1 - %s)) / 2 * sqrt(greatest(%s - 3, 0)))' % (size, size, count) -%}
{%- set t = '(1 / (1 + 0.33267 * %s))' % z -%}
case when {{ correlation }} is not null then least(
    1, 2 * exp(-pow({{ z }}, 2) / 2) / sqrt(2 * pi()) * {{ t }} * (0.4361836 + {{ t }} * (-0.1201676 + {{ t }} * 0.937298))
) end
{%- endmacro %}

{# An integer below 16 ^ digits that stands for a text, and that every SQL engine works out alike. #}
{% macro text_hash(text, digits=15) -%}
cast('0x' || substring(md5({{ text }}), 1, {{ digits }}) as bigint)
{%- endmacro %}
