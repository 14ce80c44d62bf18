{% snapshot guests_snapshot %}

{{ config(unique_key='guest_id', strategy='timestamp', updated_at='updated_at') }}

select guest_id, tier, updated_at from {{ ref('stg_guests') }}

{% endsnapshot %}
