select distinct on (posting_id)
    posting_id, revision, reservation_id, property_id, charge_code, amount_minor, posted_at, is_void
from {{ source('pms', 'folio_postings') }}
order by posting_id, revision desc
