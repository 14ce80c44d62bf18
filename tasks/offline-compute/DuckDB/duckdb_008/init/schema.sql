CREATE TABLE crm_contact (contact_id INTEGER, email VARCHAR, created_at TIMESTAMP, deleted_at TIMESTAMP);
CREATE TABLE crm_consent (email VARCHAR, topic VARCHAR, decision VARCHAR, decided_at TIMESTAMP);
CREATE TABLE esp_event (message_id INTEGER, email VARCHAR, event VARCHAR, smtp_code INTEGER, occurred_at TIMESTAMP);
COMMENT ON COLUMN esp_event.email IS 'Null when the provider could not tell the recipient';
COMMENT ON COLUMN esp_event.smtp_code IS 'For a bounce: 4xx is temporary, 5xx permanent';
CREATE TABLE crm_segment (contact_id INTEGER, segment VARCHAR);
CREATE TABLE campaign_audience (email VARCHAR, contact_id INTEGER, recent_messages INTEGER);
