-- The error of two backtests on the rows that they share, and how far apart chance alone would put them.
-- Rows of one date share their luck, and so do those of one series and origin: the wider of the two spreads counts.
{% set refit_share_of_error = 0.005 %}
{% set refit_share_of_moves = 0.15 %}

with paired as (
    select
        origin,
        sku,
        store,
        date,
        new.actual,
        abs(old.units - old.actual) as before,
        abs(new.units - new.actual) as after,
        abs(new.units - old.units) as move
    from {{ before }} as old
    inner join {{ after }} as new using (origin, sku, store, date)
),

by_date as (select sum(after - before) as change from paired group by date),

by_series as (select sum(after - before) as change from paired group by origin, sku, store),

-- The factor is Student's t for 95%, to within 2%.
margins as (
    select
        count(*) - 1 as freedom,
        (1.96 + 2.4 / freedom + 3 / pow(freedom, 2) + 5.3 / pow(freedom, 4)) * stddev(change) * sqrt(count(*)) as margin
    from by_date
    union all
    select count(*) - 1 as freedom, 2 * stddev(change) * sqrt(count(*)) as margin
    from by_series
    having count(*) >= 30
)

select
    sum(before) / sum(actual) as before,
    sum(after) / sum(actual) as after,
    -- Any new column grows other trees, whose moves run the same way for weeks.
    greatest(
        (select max(coalesce(margin, 'inf')) from margins),
        {{ refit_share_of_error }} * sum(before),
        {{ refit_share_of_moves }} * sum(move)
    ) / sum(actual) as noise,
    count(distinct origin) as folds
from paired
having sum(actual) > 0
    and count(*) = (select count(*) from {{ before }})
    and count(*) = (select count(*) from {{ after }})
