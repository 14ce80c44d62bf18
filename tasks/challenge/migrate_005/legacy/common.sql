-- 各作业共用的函数和索引，每次月结最先执行。
CREATE INDEX ON scan (wb_id, scan_at);
CREATE INDEX ON waybill (cust_id);
CREATE INDEX ON probe (trip_id);
ANALYZE site, waybill, scan, customer, trip;

CREATE FUNCTION m_first() RETURNS date LANGUAGE sql IMMUTABLE AS $$ SELECT date '${month}-01' $$;
CREATE FUNCTION m_next() RETURNS date LANGUAGE sql IMMUTABLE AS $$ SELECT (m_first() + interval '1 month')::date $$;
CREATE FUNCTION m_last() RETURNS date LANGUAGE sql IMMUTABLE AS $$ SELECT m_next() - 1 $$;
CREATE FUNCTION in_month(t timestamp) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$ SELECT t >= m_first() AND t < m_next() $$;

-- 两个时刻之间的分钟数
CREATE FUNCTION mins(a timestamp, b timestamp) RETURNS int LANGUAGE sql IMMUTABLE AS $$
  SELECT extract(epoch FROM b - a)::int / 60
$$;

CREATE FUNCTION is_workday(d date) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT coalesce((SELECT kind = '班' FROM holiday WHERE on_day = d), extract(isodow FROM d) < 6)
$$;

CREATE FUNCTION add_workdays(d date, n int) RETURNS date LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  WHILE n > 0 LOOP
    d := d + 1;
    n := n - is_workday(d)::int;
  END LOOP;
  RETURN d;
END $$;

-- 计费区：省内是 1，出省按跨过的地带数递增
CREATE FUNCTION zone_of(p_from int, p_to int) RETURNS int LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN a.province = b.province THEN 1 ELSE 2 + abs(a.belt - b.belt) END
    FROM site a, site b WHERE a.site_id = p_from AND b.site_id = p_to
$$;

-- 机构所属的分拨
CREATE FUNCTION hub_of(p_site int) RETURNS int LANGUAGE plpgsql STABLE AS $$
DECLARE
  v site;
BEGIN
  LOOP
    SELECT * INTO v FROM site WHERE site_id = p_site;
    EXIT WHEN NOT FOUND OR v.kind = '分拨';
    p_site := v.parent_id;
  END LOOP;
  RETURN v.site_id;
END $$;

CREATE FUNCTION signed_at(p_wb int) RETURNS timestamp LANGUAGE sql STABLE AS $$
  SELECT min(scan_at) FROM scan WHERE wb_id = p_wb AND op = '签收'
$$;
