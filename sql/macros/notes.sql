{# What the notes share. #}

{# An aggregate that ends a sentence: "first" and 3 more. #}
{% macro first_and_more(value) -%}
concat(
    '"', min({{ value }}), '"',
    case when count(distinct {{ value }}) > 1 then concat(' and ', count(distinct {{ value }}) - 1, ' more') else '' end,
    '.'
)
{%- endmacro %}
