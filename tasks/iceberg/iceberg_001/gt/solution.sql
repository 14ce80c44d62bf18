MERGE INTO lake.tickets t
USING (
  WITH change AS (  -- Earlier batches are read too: only they show that a repeated update's ticket was deleted since.
    SELECT CAST(json_extract_scalar(record_key, '$.id') AS bigint) AS ticket_id, op, lsn,
      from_base(split_part(lsn, '/', 1), 16) * 4294967296 + from_base(split_part(lsn, '/', 2), 16) AS log_position,
      CAST(json_parse(after_image) AS ROW(
        queue varchar, status varchar, assignee varchar, description varchar, due_on integer, opened_at bigint
      )) AS image
    FROM raw.helpdesk_changes
    WHERE source_table = 'public.tickets' AND op IS NOT NULL AND batch_id <= ${batch}
  ), newest AS (
    SELECT ticket_id, max_by(op, log_position) AS op, max_by(lsn, log_position) AS lsn, max_by(image, log_position) AS image,
      max_by(image, log_position)
        FILTER (WHERE image.description IS DISTINCT FROM '__debezium_unavailable_value') AS described
    FROM change
    GROUP BY ticket_id
  )
  SELECT ticket_id, op, lsn, image.queue, image.status, image.assignee,
    described IS NOT NULL AS has_description, described.description,
    date_add('day', image.due_on, DATE '1970-01-01') AS due_on,
    CAST(from_unixtime_nanos(image.opened_at * 1000) AT TIME ZONE 'UTC' AS timestamp(6)) AS opened_at
  FROM newest
) s ON t.ticket_id = s.ticket_id
WHEN MATCHED AND s.op = 'd' THEN DELETE
WHEN MATCHED AND s.lsn <> t.source_lsn THEN UPDATE SET
  queue = s.queue, status = s.status, assignee = s.assignee, due_on = s.due_on, opened_at = s.opened_at, source_lsn = s.lsn,
  description = IF(s.has_description, s.description, t.description)
WHEN NOT MATCHED AND s.op <> 'd' THEN
  INSERT VALUES (s.ticket_id, s.queue, s.status, s.assignee, s.description, s.due_on, s.opened_at, s.lsn);
