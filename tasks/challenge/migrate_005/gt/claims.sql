CREATE OR REPLACE TABLE claim_result AS
WITH judged AS (
  SELECT *, age(filed_at, created) AS waited, least(asked, coalesce(declared, least(freight * 7, 300))) AS covered,
         CASE WHEN created IS NULL THEN '拒赔：查无此单' WHEN waited > INTERVAL 30 DAY THEN '拒赔：超过索赔期'
              WHEN kind = '丢失' THEN IF(signed < filed_at, '拒赔：已于' || strftime(signed, '%m-%d') || '签收', NULL)
              WHEN kind = '破损' THEN CASE WHEN coalesce(damage_pct, 0) NOT BETWEEN 1 AND 100 THEN '缺少定损'
                                           WHEN secs(signed, filed_at) > 604800 THEN '拒赔：签收超过' || secs(signed, filed_at) // 86400 || '天' END
              WHEN kind = '延误' THEN IF(product = '经济' OR coalesce(signed, filed_at)::DATE - created::DATE < 3, '拒赔：不属于延误', NULL)
              ELSE '转人工20000' END AS refusal,
         IF(refusal IS NULL, fen(CASE kind WHEN '丢失' THEN covered + freight WHEN '破损' THEN covered * (damage_pct // 5 * 5) * 0.01
                                           ELSE freight * IF(product = '标快', 0.5, 1) END), NULL) AS worth
  FROM claim LEFT JOIN w_bill USING (wb_id) WHERE in_month(filed_at)),
netted AS (
  SELECT *, max(worth) OVER (PARTITION BY wb_id ORDER BY filed_at, claim_id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS earlier FROM judged),
decided AS (SELECT *, IF(earlier >= worth, NULL, worth - coalesce(earlier, 0)) AS paid FROM netted)
SELECT claim_id, paid, coalesce(refusal, CASE WHEN paid IS NULL THEN '拒赔：已赔' || earlier || '元' WHEN earlier > 0 THEN '补差' ELSE '赔付' END) AS outcome,
       CASE WHEN paid > 1000 OR refusal LIKE '转人工%' THEN '总部' WHEN paid > 200 OR paid > asked THEN '大区' WHEN paid IS NOT NULL THEN '网点' END AS approver,
       IF(refusal = '缺少定损', filed_at::DATE + 10, add_workdays(filed_at::DATE, 1 + length(round(paid)::INT::TEXT))) AS pay_by
FROM decided;

CREATE OR REPLACE TABLE claim_share AS
WITH paid AS (FROM claim_result JOIN claim USING (claim_id) JOIN waybill USING (wb_id) WHERE paid IS NOT NULL),
handlers AS (
  SELECT claim_id, site_id, paid, count(*) OVER (PARTITION BY claim_id) AS n, row_number() OVER (PARTITION BY claim_id ORDER BY max(scan_at) DESC, site_id) AS i
  FROM paid JOIN scan USING (wb_id) WHERE scan_at < filed_at GROUP BY 1, 2, 3 HAVING bool_and(op <> '问题'))
SELECT claim_id, site_id, sum(amount) AS amount
FROM (SELECT claim_id, site_id, IF(i = 1, fen(paid * 0.7) - (n - 1) * part, part) AS amount
      FROM (SELECT *, (paid * 700)::BIGINT // (100 * n) * 0.1 AS part FROM handlers)
      UNION ALL SELECT claim_id, from_site, paid - IF(claim_id IN (SELECT claim_id FROM handlers), fen(paid * 0.7), 0) FROM paid)
GROUP BY 1, 2;
