select member_id, nickname, coalesce(merged_to, member_id) as person_id
from {{ ref('stg_member') }}
