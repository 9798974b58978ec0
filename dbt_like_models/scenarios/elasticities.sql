-- By how many percent a category's demand changes for one percent on its price, promotions apart. It is the chain's
-- least-squares estimate, moved by the category's own evidence. Null unless the history shows that price matters.
-- Where promotions came with price cuts, the stored model cannot tell the two apart, and `promo_lift` stands in for it.
-- `reach` is the size, in logarithms, of the largest price moves that it rests on.
-- grain: category
-- audit: elasticity < 0
-- skip_unless: sources.scenarios
{% set cycle_spread, promo_spread, category_spread = 0.3, 0.2, 0.3 %}
{% set least_standard_errors = 2 %}
{% set pairs = [('price', 'price'), ('price', 'promo'), ('promo', 'promo'), ('price', 'sales'), ('promo', 'sales'),
    ('sales', 'sales')] %}

-- What all products share in a cycle, such as Christmas, is taken out as far as the other products show it.
with moves as (
    select
        *,
    {% for name in ['price', 'promo', 'sales'] %}
    {{ name }} - sum({{ summable('weight * ' ~ name) }}) over cycles
    / (sum({{ summable('weight') }}) over cycles + {{ cycle_spread ** -2 }}) as own_{{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('scenarios.price_moves') }}
    window cycles as (partition by cycle)
),

categories as (
    select
        {% for first, second in pairs %}
        sum({{ summable('weight * %s * own_%s' % (first, second)) }}) as {{ first }}_{{ second }},
        {% endfor %}
        count(*) as pools,
        category
    from moves
    group by category
),

totals as (
    select
        {% for pair in pairs %}sum({{ pair | join('_') }}) as {{ pair | join('_') }},
        {% endfor %}
        sum(pools) as pools,
        sum(promo_promo) + {{ promo_spread ** -2 }} as promo_information
    from categories
),

partialled as (
    select
        *,
        price_price - price_promo * price_promo / promo_information as information,
        price_sales - price_promo * promo_sales / promo_information as evidence
    from totals
),

chain as (
    select
        evidence / information as elasticity,
        (promo_sales - price_promo * evidence / information) / promo_information as promo,
        price_promo < -0.3 * sqrt(abs(price_price * promo_promo)) as promotes_with_cuts
    from partialled
    -- The standard error grows with the noise that is left, where that is more than the weights expect.
    where information > 0.1 and evidence < -{{ least_standard_errors }} * sqrt(abs(information) * greatest(
            1, (sales_sales - evidence * evidence / information - promo_sales * promo_sales / promo_information) / pools
        ))
)

select
    names.category,
    case when chain.elasticity is not null then least(0.1 * chain.elasticity, chain.elasticity + coalesce(
                (own.price_sales - chain.elasticity * own.price_price - chain.promo * own.price_promo)
                / (greatest(own.price_price, 0) + {{ category_spread ** -2 }}),
                0
            ))
    end as elasticity,
    case when chain.promotes_with_cuts then exp(greatest(chain.promo, 0)) end as promo_lift,
    (
        select 2 * percentile_cont(0.95) within group (order by abs(moves.price))
        from moves
        where abs(moves.price) > 0.005
    ) as reach
from (select distinct category from {{ ref('panel.series') }}) as names
left join categories as own on names.category = own.category
left join chain on true
