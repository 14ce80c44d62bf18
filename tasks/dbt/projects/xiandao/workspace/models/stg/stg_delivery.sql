select order_id, rider_id, promised_time, arrived_time
from {{ source('ods', 'delivery') }}
