DROP PROCEDURE IF EXISTS decide_requests;
DELIMITER //
CREATE PROCEDURE decide_requests(run_date DATE)
BEGIN
    DECLARE next_id INT;
    DECLARE outcome VARCHAR(10);
    deciding: LOOP
        SET next_id = (
            SELECT request_id FROM ad_request LEFT JOIN ad_decision USING (request_id)
            WHERE decision IS NULL AND received_at < run_date + INTERVAL 1 DAY ORDER BY received_at, request_id LIMIT 1);
        IF next_id IS NULL THEN LEAVE deciding; END IF;
        WITH RECURSIVE days AS (
            SELECT first_day AS day, last_day FROM ad_request WHERE request_id = next_id
            UNION ALL SELECT day + INTERVAL 1 DAY, last_day FROM days WHERE day < last_day
        ), booked AS (
            SELECT placement, first_day, last_day, slots, company, category
            FROM ad_decision JOIN ad_request USING (request_id) JOIN ad_brand USING (brand_id)
            WHERE decision = 'BOOKED' AND request_id NOT IN (SELECT request_id FROM ad_cancellation)
        ), daily AS (
            SELECT MAX(p.placement IS NULL OR r.last_day < r.first_day OR r.first_day <= run_date) AS invalid,
                MAX(b.category = me.category AND b.company <> me.company) AS rival,
                COALESCE(SUM(b.slots), 0) + MAX(r.slots) > MAX(COALESCE(o.capacity, p.capacity)) AS crowded
            FROM days d JOIN ad_request r ON r.request_id = next_id JOIN ad_brand me ON me.brand_id = r.brand_id
            LEFT JOIN ad_placement p ON p.placement = r.placement
            LEFT JOIN ad_capacity_override o ON o.placement = r.placement AND o.day = d.day
            LEFT JOIN booked b ON b.placement = r.placement AND d.day BETWEEN b.first_day AND b.last_day
            GROUP BY d.day
        )
        SELECT CASE WHEN MAX(invalid) THEN 'INVALID' WHEN MAX(rival) THEN 'COMPETITOR'
            WHEN MAX(crowded) THEN 'SOLD_OUT' ELSE 'BOOKED' END INTO outcome FROM daily;
        INSERT INTO ad_decision VALUES (next_id, outcome, run_date);
    END LOOP;
END//
DELIMITER ;
START TRANSACTION;
CALL decide_requests('${run_date}');
COMMIT;
DROP PROCEDURE decide_requests;
