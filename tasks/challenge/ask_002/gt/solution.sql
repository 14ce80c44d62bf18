CREATE OR REPLACE TABLE parking_fee AS
WITH stays AS (
    SELECT *, date_diff('minute', entered_at, left_at) AS minutes,
           date_diff('minute', lag(left_at) OVER (PARTITION BY plate, lot_id ORDER BY entered_at), entered_at) AS away
    FROM visits JOIN lots USING (lot_id)
), units AS (
    -- 超过免费时长就从进场算起。停车券抵掉的是最后一段。
    SELECT *, entered_at + to_minutes(unnest(range(0, minutes - coupon_minutes, unit_minutes))) AS starts_at
    FROM stays
    WHERE minutes > free_minutes OR away <= reentry_minutes
), priced AS (
    -- 每个计费单位的价钱、月卡和节假日，都看它开始的那一刻。
    SELECT *, hour(starts_at) >= night_to AND hour(starts_at) < night_from AS daytime,
           if(daytime AND starts_at::DATE NOT IN (FROM holidays), day_fen, night_fen) AS fen
    FROM units u
    WHERE NOT EXISTS (
        FROM passes p WHERE p.plate = u.plate AND p.lot_id = u.lot_id AND starts_at::DATE BETWEEN valid_from AND valid_to
    )
), days AS (
    SELECT visit_id, least(sum(if(daytime, fen, 0)), max(daily_cap_fen)) + sum(if(daytime, 0, fen)) AS fen
    FROM priced GROUP BY visit_id, starts_at::DATE
)
SELECT visit_id,
       (coalesce(sum(fen), 0) * CASE plate_color WHEN '绿' THEN 80 WHEN '黄' THEN 150 ELSE 100 END // 10000 * 100)::BIGINT AS fee_fen
FROM visits LEFT JOIN days USING (visit_id)
GROUP BY visit_id, plate_color;
