select day
from {{ source('finance', 'calendar') }}
