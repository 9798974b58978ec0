"""A simulated chain in which every product is in every store, with sparse, geometric demand."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.quoting import literal

SIZES, CATEGORIES, PLANNED_DAYS = 5, 12, 92

# Hashes stand in for random numbers, so that the data does not depend on the order of threads.
CHAIN = f"""
create macro draw(key) as (hash(key) % 1000003 + 0.5) / 1000003;
create macro date_of(day) as date '2023-01-02' + day::integer;
create macro days() as getvariable('days');
create macro products(extra) as table
    select range as product, range // {SIZES} as line, 'P' || range as sku, 'ST' || line as style,
        ['XS', 'S', 'M', 'L', 'XL'][range % {SIZES} + 1] as size, 'C' || line % {CATEGORIES} as category,
        0.051 * pow(draw('style' || line), -0.5) * [0.5, 1, 1.5, 1.3, 0.7][range % {SIZES} + 1] as rate,
        20 + 5 * (line % 13) as full_price
    from range(getvariable('products') + extra);
create table stores as
    select range as branch, 'S' || range as store, 'City ' || range // 4 as city, 0.5 + draw('store' || range) as pull
    from range(getvariable('stores'));
create table offers as
    select products.*, range as day, date_of(day) as date,
        (draw(line || ' week ' || day // 7) < 0.08)::integer as promo, full_price * (1 - 0.25 * promo) as price,
        rate * (1 + 0.8 * promo) * [0.8, 0.8, 0.9, 0.9, 1.1, 1.6, 0.9][day % 7 + 1]
            * (1 + 0.4 * sin(2 * pi() * (day / 365.25 + line % {CATEGORIES} / {CATEGORIES}))) as mean
    from products(0) as products, range(days() + {PLANNED_DAYS});
create macro sales(more_days) as table
    select date, sku, store, price,
        floor(ln(draw((product * getvariable('stores') + branch) * days() + day)) / -ln(1 + 1 / (mean * pull)))::integer
            as units
    from offers, stores where day < days() + more_days and units > 0;

-- For a full project: every third style came out during the history, and the `extra` products are still to come.
create macro catalogue(extra) as table
    select sku, style, size, category, full_price as rrp, 0.4 * full_price as cost,
        ['black', 'navy', 'red', 'cream'][line % 4 + 1] as color,
        concat_ws(' ', color, ['linen', 'wool', 'denim', 'silk', 'cotton'][line % 5 + 1],
            ['shirt', 'dress', 'jacket'][line % 3 + 1], 'with',
            ['pockets', 'a belt', 'pleats', 'a zip', 'buttons', 'a hood', 'stripes'][line % 7 + 1]) as description,
        case
            when product >= getvariable('products') then date_of(days() + 7 + line % 14)
            when line % 3 = 1 then date_of(30 + draw('release' || line) * (days() - 90))
        end as release_date
    from products(extra);
create macro released_sales(more_days) as table
    select sales.* from sales(more_days) as sales inner join catalogue(0) using (sku)
    where date >= coalesce(release_date, date);
create macro stock(count) as table
    select date_of(days() - 1) as date, sku, store, floor(8 * draw(concat(sku, store, ' ', count)))::integer as on_hand
    from products(0), stores;
create macro deliveries() as table
    select date_of(days() + 3 + line % 14) as date, sku, store, 4 as units
    from products(0), stores where draw('delivery' || sku || store) < 0.3;
create macro scenarios(count) as table
    select 'sale ' || range as scenario, 'C' || range as category, 0.3 as discount from range(count);
"""


@contextmanager
def simulate(series: int, stores: int, days: int) -> Iterator[DuckDBPyConnection]:
    """A connection with the tables and macros above. The history starts on a Monday."""
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        for name, value in {"products": math.ceil(series / stores), "stores": stores, "days": days}.items():
            connection.execute(f"set variable {name} = {value}")
        yield connection.execute(CHAIN)


def write(chain: DuckDBPyConnection, project: Path, files: Mapping[str, str]) -> dict[str, int]:
    """Writes each query's rows to the file of that name in data/, and counts them."""
    (project / "data").mkdir(parents=True, exist_ok=True)
    return {
        name: chain.execute(f"copy ({select}) to {literal(project / 'data' / name)}").fetchall()[0][0]
        for name, select in files.items()
    }
