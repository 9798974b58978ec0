-- How each category's sales go with each weather column, raw and with the season removed, and by temperature band.
-- Sales are per series on sale, by city and period, over that city's mean.
-- grain: category, weather, band
-- column weather: The weather column. A text column has a row for each value.
-- column band: Null on a number's correlation; else the temperature band, or the text value, that the row is about.
-- column periods: How many periods of a city the row rests on.
-- column mean_units: The category's mean units per city and period, in those periods.
-- column correlation: Pearson's correlation of sales with the weather, or with being in the band.
-- column p_value: The chance of a correlation that strong without any link, counting each date once.
-- column deseasoned_correlation: The same, once both have lost their mean over that weekday in the weeks around.
-- column deseasoned_p_value: Its p-value.
-- requires: weather.observed

with readings as (
    {% call(name, column, type) each_weather_column() %}
    select
        city,
        period,
        {{ name | literal }} as weather,
        {{ column if type == 'DOUBLE' else 'null' }} as number,
        {{ temperature_band(column) if name == 'temperature' else 'null' if type == 'DOUBLE' else column }} as text
    from {{ ref('weather.observed') }}
    where {{ column }} is not null
    union all
    {% endcall %}
    select '' as city, 0 as period, '' as weather, 0.0 as number, '' as text where false
),

bands as (
    select weather, text as band from readings where text is not null group by weather, text having count(*) >= 3
    union all
    select distinct weather, null as band from readings where number is not null
),

valued as (
    select
        readings.city,
        readings.period,
        bands.weather,
        bands.band,
        case when bands.band is null then readings.number else cast(readings.text = bands.band as double) end as value
    from readings
    inner join bands on readings.weather = bands.weather
),

weather as (
    select *, value - avg(value) over ({{ weeks_around('weather, band, city') }}) as deseasoned
    from valued
),

rates as (
    select *, {{ divide('units / exposure', 'avg(units / exposure) over (partition by category, city)') }} as rate
    from {{ ref('panel.category_sales') }}
    where exposure > 0.25 * series
),

sales as (
    select *, {{ divide('rate', 'avg(rate) over (%s)' % weeks_around('category, city')) }} - 1 as deseasoned
    from rates
),

correlated as (
    select
        sales.category,
        weather.weather,
        weather.band,
        count(case when weather.band is null or weather.value = 1 then 1 end) as periods,
        avg(case when weather.band is null or weather.value = 1 then sales.units end) as mean_units,
        count(distinct sales.period) as dates,
        {{ correlation('sales.rate', 'weather.value') }} as correlation,
        {{ correlation('sales.deseasoned', 'weather.deseasoned') }} as deseasoned_correlation
    from sales
    inner join weather on {{ same(['city', 'period'], 'sales', 'weather') }}
    group by sales.category, weather.weather, weather.band
)

select
    category,
    weather,
    band,
    periods,
    mean_units,
    correlation,
    {{ correlation_p_value('correlation', 'dates') }} as p_value,
    deseasoned_correlation,
    {{ correlation_p_value('deseasoned_correlation', 'dates') }} as deseasoned_p_value
from correlated
where periods > 0
order by category asc, weather asc, try_cast(split_part(band, ' ', 1) as double) asc nulls first, band asc
