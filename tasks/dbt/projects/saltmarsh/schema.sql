CREATE TABLE pms.properties (
    property_id INTEGER, name VARCHAR, city VARCHAR, currency VARCHAR, utc_offset_hours INTEGER, audit_hour INTEGER,
    is_training BOOLEAN
);
COMMENT ON COLUMN pms.properties.audit_hour IS 'The local hour at which one business date ends and the next begins';

CREATE TABLE pms.rooms (room_id INTEGER, property_id INTEGER, room_type VARCHAR, opened_on DATE, retired_on DATE);
COMMENT ON COLUMN pms.rooms.opened_on IS 'The first night on which the room exists';
COMMENT ON COLUMN pms.rooms.retired_on IS 'The first night on which it no longer does';

CREATE TABLE pms.room_blocks (block_id INTEGER, room_id INTEGER, reason_code VARCHAR, first_night DATE, last_night DATE);
COMMENT ON COLUMN pms.room_blocks.last_night IS 'Null until further notice';

CREATE TABLE pms.reservation_events (
    reservation_id INTEGER, version INTEGER, op VARCHAR, guest_id INTEGER, property_id INTEGER, room_id INTEGER,
    channel_code VARCHAR, rate_code VARCHAR, status VARCHAR, arrival DATE, departure DATE, booked_at TIMESTAMP,
    loaded_at TIMESTAMP
);
COMMENT ON COLUMN pms.reservation_events.op IS 'I, U or D. A D repeats the last values of the deleted reservation';

CREATE TABLE pms.folio_postings (
    posting_id INTEGER, revision INTEGER, reservation_id INTEGER, property_id INTEGER, charge_code VARCHAR,
    amount_minor BIGINT, posted_at TIMESTAMP, is_void BOOLEAN, loaded_at TIMESTAMP
);
COMMENT ON COLUMN pms.folio_postings.amount_minor IS 'In the smallest unit of the property''s currency';

CREATE TABLE pms.payments (
    payment_id INTEGER, reservation_id INTEGER, method VARCHAR, amount_minor BIGINT, status VARCHAR, paid_at TIMESTAMP
);

CREATE TABLE pms.housekeeping (task_id INTEGER, room_id INTEGER, day DATE, minutes INTEGER, outcome VARCHAR);

CREATE TABLE crm.guests (
    guest_id INTEGER, full_name VARCHAR, email VARCHAR, country VARCHAR, tier VARCHAR, updated_at TIMESTAMP
);

CREATE TABLE crm.reviews (review_id INTEGER, reservation_id INTEGER, score INTEGER, out_of INTEGER, submitted_at TIMESTAMP);

CREATE TABLE finance.fx_rates (currency VARCHAR, rate_date DATE, eur_per_unit DECIMAL(12, 6));

CREATE TABLE finance.channel_contracts (
    channel_code VARCHAR, property_id INTEGER, valid_from DATE, valid_to DATE, commission_pct DECIMAL(4, 1)
);
COMMENT ON COLUMN finance.channel_contracts.property_id IS 'Null for a contract of the whole group';
COMMENT ON COLUMN finance.channel_contracts.valid_to IS 'The last day of the contract, or null';

CREATE TABLE finance.calendar (day DATE);
