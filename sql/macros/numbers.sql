{# Null where the divisor is zero, on every engine. #}
{% macro divide(numerator, denominator) -%}
(({{ numerator }}) / nullif({{ denominator }}, 0))
{%- endmacro %}

{# Rounds to a binary fraction. Sums of these are exact, so they do not depend on the order in which threads add. #}
{% macro summable(value) -%}
(round(cast({{ value }} as double) * 65536) / 65536)
{%- endmacro %}

{# A rate pulled towards a prior, which counts for as much as `strength` units sold. #}
{% macro shrink(units, exposure, prior, strength) -%}
((coalesce({{ units }}, 0) + {{ strength }}) / (coalesce({{ exposure }}, 0) + {{ strength }} / ({{ prior }})))
{%- endmacro %}

{# A repeatable draw from [0, 1) for two integers. Plain arithmetic, so that every SQL engine draws the same. #}
{% macro draw(first, second, seed) -%}
{%- set prime = 2147483647 -%}
{%- set mixed = '((cast(%s as bigint) * 1103515245 + cast(%s as bigint) * 214013453 + %d) %% %d)' % (first, second, seed * 7919, prime) -%}
({{ mixed }} * {{ mixed }} % {{ prime }} * {{ mixed }} % {{ prime }} / {{ prime }})
{%- endmacro %}
