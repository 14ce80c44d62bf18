{% snapshot snap_shelf_price %}

{{ config(
    unique_key='listing_id',
    strategy='check',
    check_cols=['is_listed', 'price_fen', 'member_price_fen'],
    updated_at='seen_at',
) }}

-- 导出成功的门店，每个商品都给一行，下架因此也是一次变化；导出失败的门店没有行，快照保持原样。
with exported as (
    select distinct store_id, export_date from {{ ref('stg_shelf_price') }}
)

select
    store_id || '-' || sku_id as listing_id,
    store_id,
    sku_id,
    prices.export_date is not null as is_listed,
    prices.price_fen,
    prices.member_price_fen,
    cast(exported.export_date as timestamp) as seen_at
from exported
join {{ ref('dim_store') }} using (store_id)
cross join {{ ref('stg_sku') }}
left join {{ ref('stg_shelf_price') }} as prices using (store_id, sku_id)

{% endsnapshot %}
