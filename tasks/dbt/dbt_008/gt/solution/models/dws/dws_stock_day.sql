{{ config(materialized='incremental', unique_key=['store_id', 'sku_id', 'biz_date'], incremental_strategy='delete+insert') }}
-- depends_on: {{ ref('stg_stock_move') }}

with moves as (
    select * from {{ ref('dwd_stock_move') }}
    {% if is_incremental() %}
    semi join {{ ref('stg_stock_move') }} using (store_id, sku_id)
    {% endif %}
),

days as (
    select
        store_id,
        sku_id,
        biz_date,
        sum(greatest(change_qty, 0)) as in_qty,
        sum(greatest(-change_qty, 0)) as out_qty,
        sum(sum(change_qty)) over (partition by store_id, sku_id order by biz_date) as closing_qty
    from moves
    group by store_id, sku_id, biz_date
)

select *, {{ bizdate() }} as etl_date
from days
{% if is_incremental() %}
anti join {{ this }} using (store_id, sku_id, biz_date, in_qty, out_qty, closing_qty)
{% endif %}
