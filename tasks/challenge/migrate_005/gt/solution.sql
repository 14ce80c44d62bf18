CREATE OR REPLACE MACRO m_first() AS DATE '${month}-01';
CREATE OR REPLACE MACRO m_last() AS last_day(m_first());
CREATE OR REPLACE MACRO m_next() AS m_last() + 1;
CREATE OR REPLACE MACRO in_month(_t) AS _t >= m_first() AND _t < m_next();
CREATE OR REPLACE MACRO secs(_a, _b) AS date_diff('second', _a::TIMESTAMP, _b::TIMESTAMP);
CREATE OR REPLACE MACRO mins(_a, _b) AS secs(_a, _b) // 60;

-- DuckDB 的小数相除得到浮点数。div0 到 div4 用整数算出精确的商，再像 numeric 那样四舍五入。
CREATE OR REPLACE MACRO whole(_x) AS (_x::DECIMAL(28,6) * 1000000)::HUGEINT;
CREATE OR REPLACE MACRO nearest(_a, _b) AS ((2 * _a + sign(_a) * abs(_b)) // (2 * _b))::BIGINT;
CREATE OR REPLACE MACRO div0(_a, _b) AS nearest(whole(_a), whole(_b));
CREATE OR REPLACE MACRO div1(_a, _b) AS (nearest(whole(_a) * 10, whole(_b)) * 0.1)::DECIMAL(14,1);
CREATE OR REPLACE MACRO div2(_a, _b) AS (nearest(whole(_a) * 100, whole(_b)) * 0.01)::DECIMAL(14,2);
CREATE OR REPLACE MACRO div3(_a, _b) AS (nearest(whole(_a) * 1000, whole(_b)) * 0.001)::DECIMAL(14,3);
CREATE OR REPLACE MACRO div4(_a, _b) AS (nearest(whole(_a) * 10000, whole(_b)) * 0.0001)::DECIMAL(14,4);
CREATE OR REPLACE MACRO fen(_x) AS round(_x, 2)::DECIMAL(14,2);

CREATE OR REPLACE TABLE w_calendar AS
WITH days AS (SELECT m_first() + n::INT AS cal_day FROM range(-800, 800) t(n))
SELECT cal_day, coalesce(kind = '班', isodow(cal_day) < 6) AS working,
       list(cal_day) FILTER (coalesce(kind = '班', isodow(cal_day) < 6))
         OVER (ORDER BY cal_day ROWS BETWEEN 1 FOLLOWING AND 60 FOLLOWING) AS later_days
FROM days LEFT JOIN holiday ON on_day = cal_day;
CREATE OR REPLACE MACRO is_workday(_d) AS (SELECT working FROM w_calendar WHERE cal_day = _d);
CREATE OR REPLACE MACRO add_workdays(_d, _n) AS (SELECT later_days FROM w_calendar WHERE cal_day = _d)[_n];

CREATE OR REPLACE TABLE w_hub AS
WITH RECURSIVE down AS (
  SELECT site_id, site_id AS hub_id FROM site WHERE kind = '分拨'
  UNION ALL SELECT s.site_id, hub_id FROM down d JOIN site s ON s.parent_id = d.site_id AND s.kind <> '分拨')
FROM down;

CREATE OR REPLACE TABLE w_bill AS
SELECT w.*, signed, IF(a.province = b.province, 1, 2 + abs(a.belt - b.belt)) AS zone_no, f.hub_id AS from_hub, t.hub_id AS to_hub
FROM waybill w LEFT JOIN (SELECT wb_id, min(scan_at) AS signed FROM scan WHERE op = '签收' GROUP BY 1) USING (wb_id)
JOIN site a ON a.site_id = from_site JOIN site b ON b.site_id = to_site
JOIN w_hub f ON f.site_id = from_site JOIN w_hub t ON t.site_id = to_site;
