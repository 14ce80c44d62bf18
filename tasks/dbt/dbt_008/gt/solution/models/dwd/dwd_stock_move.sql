{{ config(materialized='incremental', incremental_strategy='append', full_refresh=false) }}

select moves.move_id, moves.store_id, moves.sku_id, moves.move_type, moves.qty * types.direction as change_qty, moves.biz_date
from {{ ref('stg_stock_move') }} as moves
join {{ ref('dim_store') }} as stores on stores.store_id = moves.store_id
join {{ ref('move_type') }} as types on types.move_type = moves.move_type
where types.direction <> 0
{% if is_incremental() %}
    and moves.move_id not in (select move_id from {{ this }})
{% endif %}
