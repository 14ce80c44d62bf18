{% macro in_units(amount_minor, property) -%}
    ({{ amount_minor }} * 1.0 / {{ property }}.minor_per_unit)
{%- endmacro %}
