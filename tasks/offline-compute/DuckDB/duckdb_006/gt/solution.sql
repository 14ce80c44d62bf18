CREATE OR REPLACE TEMPORARY MACRO numbered(v) AS list_resize(string_split(v, '.')::INTEGER[], 3, 0);

DELETE FROM host_exposure;

INSERT INTO host_exposure
WITH latest AS (
    SELECT host_id, arg_max(scan_id, started_at) AS scan_id FROM ods_scan WHERE state = 'completed' GROUP BY host_id
)
SELECT l.host_id, a.advisory_id, version, fixed
FROM latest AS l
JOIN ods_scan_package USING (scan_id)
JOIN dim_advisory AS a USING (package)
JOIN dim_advisory_range USING (advisory_id)
WHERE withdrawn_on IS NULL
    AND numbered(version) >= numbered(introduced)
    AND (fixed IS NULL OR numbered(version) < numbered(fixed))
    AND NOT EXISTS (
        FROM ods_waiver AS w WHERE w.advisory_id = a.advisory_id AND coalesce(w.host_id, l.host_id) = l.host_id
    )
QUALIFY row_number() OVER (PARTITION BY l.host_id, a.advisory_id ORDER BY numbered(version)) = 1;
