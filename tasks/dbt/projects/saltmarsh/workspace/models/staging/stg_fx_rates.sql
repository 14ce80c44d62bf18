select currency, rate_date, eur_per_unit
from {{ source('finance', 'fx_rates') }}
