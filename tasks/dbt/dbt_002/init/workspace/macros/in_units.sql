{% macro in_units(amount_minor, property) -%}
    ({{ amount_minor }} / 100.0)
{%- endmacro %}
