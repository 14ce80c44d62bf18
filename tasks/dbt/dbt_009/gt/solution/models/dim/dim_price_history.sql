select
    store_id,
    sku_id,
    price_fen,
    member_price_fen,
    cast(dbt_valid_from as date) as start_date,
    coalesce(cast(dbt_valid_to as date) - 1, date '9999-12-31') as end_date
from {{ ref('snap_shelf_price') }}
where is_listed
