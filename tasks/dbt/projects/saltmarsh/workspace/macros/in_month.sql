{% macro in_month(day) -%}
    date_trunc('month', {{ day }}) = cast('{{ var("month") }}-01' as date)
{%- endmacro %}
