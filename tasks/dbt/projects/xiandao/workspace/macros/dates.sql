{% macro beijing_date(moment) -%}
    cast({{ moment }} + interval '8 hours' as date)
{%- endmacro %}

{% macro bizdate() -%}
    cast('{{ var("bizdate") }}' as date)
{%- endmacro %}
