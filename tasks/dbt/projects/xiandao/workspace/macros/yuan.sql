{% macro yuan(fen) -%}
    cast(({{ fen }}) * 0.01 as decimal(14, 2))
{%- endmacro %}
