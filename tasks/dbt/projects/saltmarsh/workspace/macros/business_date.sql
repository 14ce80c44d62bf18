{% macro business_date(moment, property) -%}
    cast({{ moment }} + ({{ property }}.utc_offset_hours - {{ property }}.audit_hour) * interval '1 hour' as date)
{%- endmacro %}
