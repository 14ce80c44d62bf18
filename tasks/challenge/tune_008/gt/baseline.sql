-- @workload
DELETE FROM etc.candidates;

INSERT INTO etc.candidates
SELECT plate, colour
FROM etc.vehicles
WHERE status <> '注销'
  AND substr(plate, 1, 2) || translate(substr(plate, 3), 'DBZS', '0825')
      LIKE replace(substr('${pattern}', 1, 2) || translate(substr('${pattern}', 3), 'DBZS', '0825'), '?', '_');
