select reservations.property_id, count(*) as reviews, round(avg(reviews.score_of_ten), 1) as score_of_ten
from {{ ref('stg_reviews') }} as reviews
join {{ ref('fct_reservations') }} as reservations on reservations.reservation_id = reviews.reservation_id
where {{ in_month('reservations.departure') }}
group by reservations.property_id
