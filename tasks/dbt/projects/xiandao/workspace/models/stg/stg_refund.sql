select refund_id, item_id, refund_type, qty, amount_fen, finish_time
from {{ source('ods', 'refund') }}
where status = '退款成功'
