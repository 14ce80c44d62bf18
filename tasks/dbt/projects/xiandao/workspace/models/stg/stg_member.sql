select member_id, nickname, merged_to
from {{ source('ods', 'member') }}
