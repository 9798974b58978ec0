-- Countries and regions whose public holidays are not known, or only in part.
with doubts as (
    select
        case
            when places.country_code is null then 'unknown_country'
            when places.region_codes is null then 'unknown_region'
            when places.region_codes like '%,%' then 'several_regions'
        end as kind,
        case when places.country_code is null then places.country else places.region end as written
    from {{ ref('staging.store_places') }} as stores
    inner join {{ ref('staging.places') }} as places on {{ same(['country', 'region'], 'stores', 'places') }}
    where stores.country <> 'all'
)

select
    'stores' as source,
    kind,
    count(*) as rows,
    concat(
        case kind
            when 'unknown_country' then 'The country is not known, so no public holidays apply. Write a code such as DE'
            when 'unknown_region' then 'The region is not known, so only national holidays apply. Write its ISO code'
            else 'Several regions are named, so only the holidays that they share apply'
        end,
        ': ',
        {{ first_and_more('written') }}
    ) as message
from doubts
where kind is not null
group by kind
