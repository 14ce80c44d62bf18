-- 刷单风控：五条规则各自命中，按时间衰减汇总成客户的风险分，再沿推荐关系传一层。
CREATE TABLE risk_hit (cust_id int, rule text, wb_id int, hit_at timestamp, points int, evidence text, PRIMARY KEY (wb_id, rule));
CREATE TABLE risk_customer (cust_id int PRIMARY KEY, own numeric(7,1), inherited numeric(7,1), rule_mask text, action text);

CREATE TEMP TABLE risk_bill AS
SELECT w.*, signed_at(w.wb_id) AS signed, right(regexp_replace(split_part(w.phone, '转', 1), '\D', '', 'g'), 11) AS receiver
  FROM waybill w WHERE in_month(w.created);

-- 一、集中下单：一小时里的第三票。报过之后冷却六小时
DO $$
DECLARE
  r record;
  v_cust int;
  v_window timestamp[];
  v_quiet_until timestamp;
BEGIN
  FOR r IN SELECT * FROM risk_bill ORDER BY cust_id, created, wb_id LOOP
    IF r.cust_id IS DISTINCT FROM v_cust THEN
      v_cust := r.cust_id;
      v_window := '{}';
      v_quiet_until := '-infinity';
    END IF;
    v_window := v_window || r.created;
    WHILE v_window[1] <= r.created - interval '1 hour' LOOP
      v_window := v_window[2:];
    END LOOP;
    IF cardinality(v_window) >= 3 AND r.created >= v_quiet_until THEN
      INSERT INTO risk_hit VALUES (v_cust, '集中', r.wb_id, r.created, 5 * cardinality(v_window), (r.created - v_window[1])::text);
      v_quiet_until := r.created + interval '6 hours';
    END IF;
  END LOOP;
END $$;

-- 二、空包：很轻，或者每次过机都不到申报的一半
INSERT INTO risk_hit
SELECT b.cust_id, '空包', b.wb_id, b.created, CASE WHEN b.declared > 0 THEN 12 ELSE 6 END,
       trim_scale(b.weight) || 'kg/' || coalesce(trim_scale(s.heaviest)::text, '?')
  FROM risk_bill b, LATERAL (SELECT max(weight) AS heaviest FROM scan WHERE wb_id = b.wb_id) s
 WHERE b.weight <= 0.1 AND b.goods <> '文件' OR s.heaviest < b.weight / 2;

-- 三、同一个收件人：三天内收到同一个客户的三票以上，而地址各不相同
INSERT INTO risk_hit
SELECT cust_id, '同收', wb_id, created, 4 * cardinality(addresses), overlay(receiver PLACING '**' FROM 4 FOR 4)
  FROM (SELECT *, array_agg(address) OVER (PARTITION BY cust_id, receiver ORDER BY created RANGE '3 days' PRECEDING) AS addresses
          FROM risk_bill WHERE receiver <> '') recent
 WHERE cardinality(addresses) >= 3
   AND cardinality(addresses) = (SELECT count(DISTINCT a) FROM unnest(addresses) AS a);

-- 四、签收太快：比同一计费区其他运单的平均用时少一半以上
INSERT INTO risk_hit
SELECT cust_id, '秒签', wb_id, signed, 15, format('%s分钟，平均%s', took, round(others))
  FROM (SELECT *, avg(took) OVER (PARTITION BY zone_no ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) AS others
          FROM (SELECT *, mins(created, signed) AS took, zone_of(from_site, to_site) AS zone_no FROM risk_bill WHERE in_month(signed)) timed) compared
 WHERE took < others / 2;

-- 五、互寄：两个客户互为收件人，各记最早的一票
WITH sent AS (
  SELECT b.cust_id, c.cust_id AS other, b.wb_id, b.created
    FROM risk_bill b JOIN customer c ON b.receiver = c.phone AND c.cust_id <> b.cust_id
)
INSERT INTO risk_hit
SELECT DISTINCT ON (a.cust_id) a.cust_id, '互寄', a.wb_id, a.created, 20, '客户' || a.other
  FROM sent a
 WHERE (a.other, a.cust_id) IN (SELECT cust_id, other FROM sent)
 ORDER BY a.cust_id, a.created, a.wb_id, a.other;

-- 每过十天分值减半；每条规则只取最高的三次
INSERT INTO risk_customer (cust_id, own, inherited, rule_mask)
SELECT cust_id, sum(worth), 0, bit_or(1 << array_position(ARRAY['集中', '空包', '同收', '秒签', '互寄'], rule) - 1)::bit(5)
  FROM (SELECT *, rank() OVER (PARTITION BY cust_id, rule ORDER BY worth DESC) AS place
          FROM (SELECT *, points::numeric / (1 << (m_last() - hit_at::date) / 10) AS worth FROM risk_hit) decayed) ranked
 WHERE place <= 3
 GROUP BY cust_id;

-- 推荐人承担下线里最高分的四分之一
INSERT INTO risk_customer AS k
SELECT c.referrer, 0, max(x.own) / 4, NULL, NULL
  FROM risk_customer x JOIN customer c USING (cust_id)
 WHERE c.referrer IS NOT NULL AND x.own >= 20
 GROUP BY c.referrer
ON CONFLICT (cust_id) DO UPDATE SET inherited = excluded.inherited;

-- 新客户从严；只命中一条规则的不冻结
UPDATE risk_customer k
   SET action = CASE WHEN t.score >= 60 AND k.rule_mask ~ '1.*1' THEN '冻结' WHEN t.score >= 30 THEN '人工复核' WHEN t.score >= 10 THEN '观察' END
  FROM (SELECT x.cust_id, (x.own + x.inherited) * CASE WHEN c.signed_on > m_last() - 90 THEN 1.5 ELSE 1 END AS score
          FROM risk_customer x JOIN customer c USING (cust_id)) t
 WHERE t.cust_id = k.cust_id;
