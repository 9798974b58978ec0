{# Calls its body for each method that has a column in learning.candidates. #}
{% macro each_method() -%}
{%- for name in ['lightgbm'] + models('baselines') | map(attribute='name') | list -%}
{{ caller(name) }}
{%- endfor -%}
{%- endmacro %}

{# The forecast of the method whose name is in a column. #}
{% macro forecast_of(method, candidates) -%}
case {{ method }} {% call(name) each_method() %}when '{{ name }}' then {{ candidates }}.{{ name }} {% endcall %}end
{%- endmacro %}

{# Absolute for large errors. Squared for small ones, where absolute error would favour a forecast of zero. #}
{% macro miss(forecast, actual) -%}
(pow({{ forecast }} - {{ actual }}, 2) / (abs({{ forecast }} - {{ actual }}) + 3))
{%- endmacro %}

{% macro error_sums(name, forecast) -%}
{%- set error = '(' ~ forecast ~ ' - forecasts.actual)' -%}
count({{ forecast }}) as {{ name }}_rows,
sum({{ error }}) as {{ name }}_error,
sum(abs({{ error }})) as {{ name }}_absolute,
sum({{ error }} * {{ error }}) as {{ name }}_squared,
sum({{ divide('abs' ~ error, 'forecasts.actual') }}) as {{ name }}_relative
{%- endmacro %}

{# One method's error_sums(), under names that all methods share. #}
{% macro sums_of(name) -%}
{% for sum in ['rows', 'error', 'absolute', 'squared', 'relative'] -%}
{{ name }}_{{ sum }} as sum_{{ sum }}{{ ', ' if not loop.last }}
{%- endfor %}
{%- endmacro %}
