select review_id, reservation_id, score * 10.0 / out_of as score_of_ten, submitted_at
from {{ source('crm', 'reviews') }}
