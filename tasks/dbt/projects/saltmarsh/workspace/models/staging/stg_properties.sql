select property_id, name as property_name, city, currency, utc_offset_hours, audit_hour
from {{ source('pms', 'properties') }}
where not is_training
