select properties.*, currencies.minor_per_unit
from {{ ref('stg_properties') }} as properties
join {{ ref('currencies') }} as currencies on currencies.currency = properties.currency
