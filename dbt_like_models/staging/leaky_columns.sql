-- The undated columns of the products and stores that tell of later sales, by their names or by their values.
-- It reads all sales on purpose, and passes on nothing but names, so a leak check holds it as it is.
-- grain: source, name
-- tags: held
{% set words = [
    'sold|sales|revenue|turnover|lifetime|ltd|ytd|to_date|sell_?(thru|through|out)|best_?seller|top_?seller|abc',
    'stock|inventory|on_?hand|soh|status|(in)?active|discontinued|delisted|return_rate|last_(sale|order)',
    'ventes?|vendue?s?|chiffre_d?_?affaires?|statut|actif|[eé]puis[eé]',
    'ventas?|vendas?|vendid[oa]s?|facturaci[oó]n|existencias|inventario|estoque|estatus|activo|descatalogado',
    'vendite|vendut[oiae]|fatturato|giacenz[ae]|scorte|attivo|esaurito',
    'verkocht|omzet|\\w*voorraad|actief|sprzeda\\w+|zapasy?|f[oö]rs[aä]ljning|lagersaldo|salg',
    '\\w*(umsatz|absatz|bestand|verkauft|abverkauf|verk(ä|ae)ufe)\\w*|(artikel|produkt|filial)status|(in)?aktiv',
] %}
{% set harmless = [
    'area|floor|space|sqm|m2|surface|superficie|price|prix|precio|pre[cç]o|prezzo|tax|channel|canal|type|point',
    'region|district|manager|rep|org|group|room|wear|initial|planned|plan|target|budget|minimum',
    'sold_(as|by)|(sales|stock)_(unit|keeping|code|start|launch)|active_(since|from)|(launch|opening|safety)_stock',
    'bestandteile?|absatzh(ö|oe)he|absatz(form|art|typ|kanal)',
] %}
{% macro has_word(patterns) %}regexp_matches(name, '(^|_)({{ patterns | join("|") }})(_|[0-9]|$)'){% endmacro %}

with reasons as (
    select
        source,
        name,
        case when measure = 'units sold' then 0 else 1 end as rank,
        concat('its values follow the ', measure) as reason
    from {{ ref('staging.leaks_by_amount') }}
    union all
    select source, name, 2 as rank, concat('its values rank the ', measure) as reason
    from {{ ref('staging.leaks_by_order') }}
    union all
    select source, name, 3 as rank, 'its values tell what has stopped selling' as reason
    from {{ ref('staging.leaks_by_ending') }}
    union all
    select distinct source, name, 4 as rank, 'its name is that of a sales total, a stock or a status' as reason
    from {{ ref('staging.undated_values') }}
    where {{ has_word(words) }} and not {{ has_word(harmless) }}
        -- In German, a shoe's heel has the name of sales.
        and not (name = 'absatz' and (number is null or number < 15))
)

select source, name, min_by(reason, concat(rank, reason)) as reason
from reasons
group by source, name
