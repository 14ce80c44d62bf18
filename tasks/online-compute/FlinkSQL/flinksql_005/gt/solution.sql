SET 'table.local-time-zone' = 'Asia/Shanghai';

CREATE TEMPORARY VIEW real_flow AS
SELECT * FROM dwd_trade_flow WHERE stress_tag IS NULL OR stress_tag = '';

CREATE TEMPORARY VIEW curve AS
SELECT window_start, window_end, biz_line,
       SUM(CASE WHEN flow_type = '支付' THEN amount ELSE 0 END) AS pay_amount,
       SUM(CASE WHEN flow_type = '支付' THEN amount ELSE -amount END) AS net_amount,
       COUNT(DISTINCT buyer_id) FILTER (WHERE flow_type = '支付') AS buyers
FROM TABLE(CUMULATE(TABLE real_flow, DESCRIPTOR(trade_time), INTERVAL '1' HOUR, INTERVAL '1' DAY))
GROUP BY window_start, window_end, biz_line;

INSERT INTO ads_gmv_curve
SELECT TIMESTAMPDIFF(HOUR, window_start, window_end), biz_line, pay_amount, net_amount, buyers
FROM curve
WHERE DATE_FORMAT(window_start, 'yyyy-MM-dd') = '${bizdate}';
