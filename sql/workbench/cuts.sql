-- The two origins after which the leak check changes the data. There is no row until an origin precedes as_of.
-- The first has the furthest steps and the most examples. The second lies mid-way, and before a day with sales.

with examples as ({{ keyed_examples() }}),

origins as (
    select
        origin,
        max(step) as steps,
        count(*) as examples,
        origin + 1 in (select date from {{ ref('staging.sales_dates') }}) as sold_next_day,
        abs(percent_rank() over (order by origin) - 0.5) as off_centre
    from examples
    where origin_cycle < 0
    group by origin
)

select
    first(origin order by steps desc, examples desc, origin desc) as flooded,
    first(origin order by sold_next_day desc, off_centre asc, origin desc) as erased
from origins
having count(*) > 0
