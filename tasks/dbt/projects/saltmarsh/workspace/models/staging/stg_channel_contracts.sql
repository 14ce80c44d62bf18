select channel_code, property_id, valid_from, valid_to, commission_pct / 100 as commission_rate
from {{ source('finance', 'channel_contracts') }}
