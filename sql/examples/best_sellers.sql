-- The ten styles that are expected to sell most over the horizon.
select style, round(sum(units)) as units, round(sum(revenue)) as revenue
from forecast.by_style
group by style
order by units desc, style asc
limit 10
