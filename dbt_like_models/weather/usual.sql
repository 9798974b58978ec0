-- Each city's usual weather for a period.
-- grain: city, period
-- requires: weather.observed
{% set numbers = [] %}
{% call(name, column, type) each_weather_column() %}{{ numbers.append(column) or '' if type == 'DOUBLE' }}{% endcall %}

{{ usual_values(ref('weather.observed'), ['city'], numbers) }}
