-- 收件地址清洗：拆出省、市、区、路和门牌，给电话脱敏，并统计各网点的地址质量。
CREATE TABLE addr_clean (
  wb_id int PRIMARY KEY, province text, city text, district text, road text, house_no int, rest text, phone text, quality int);
CREATE TABLE addr_road (site_id int, road text, bills int, odd_range text, even_range text, PRIMARY KEY (site_id, road));

-- 门牌号可能写成汉字：十二、二十、一百零五、三〇七
CREATE FUNCTION house_number(p text) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  v_char text;
  v_digit int := 0;
  v_sum int := 0;
BEGIN
  FOREACH v_char IN ARRAY string_to_array(translate(p, '零〇一二三四五六七八九两', '00123456789'), NULL) LOOP
    IF v_char = '百' THEN
      v_sum := v_sum + v_digit * 100;
      v_digit := 0;
    ELSIF v_char = '十' THEN
      v_sum := v_sum + greatest(v_digit, 1) * 10;
      v_digit := 0;
    ELSE
      v_digit := v_digit * 10 + v_char::int;
    END IF;
  END LOOP;
  RETURN v_sum + v_digit;
END $$;

CREATE FUNCTION masked_phone(p text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  v_digits text := regexp_replace(split_part(p, '转', 1), '\D', '', 'g');
BEGIN
  v_digits := regexp_replace(v_digits, '^(00)?86', '');
  IF v_digits ~ '^1[3-9]\d{9}$' THEN
    RETURN overlay(v_digits PLACING '****' FROM 4) || coalesce('#' || nullif(split_part(p, '转', 2), ''), '');
  ELSIF v_digits LIKE '0%' THEN  -- 座机
    RETURN rpad(left(v_digits, -4), length(v_digits), '*');
  END IF;
  RETURN NULL;
END $$;

DO $$
DECLARE
  r record;
  v addr_clean;
  v_text text;
  v_match text[];
BEGIN
  FOR r IN SELECT w.*, s.province FROM waybill w JOIN site s ON s.site_id = w.to_site WHERE in_month(created) LOOP
    v := ROW(r.wb_id, NULL, NULL, NULL, NULL, NULL, NULL, masked_phone(r.phone), 100);
    v_text := translate(r.address, '０１２３４５６７８９（）－ ，', '0123456789()-');
    v_text := regexp_replace(v_text, '\(.*?\)', '');  -- 去掉括号里的留言

    v.province := substring(v_text FROM '^(浙江|江苏|广东|四川|湖北|上海)');
    IF v.province IS NULL THEN
      v.province := r.province;
      v.quality := v.quality - 10;
    ELSE
      v_text := ltrim(substr(v_text, 3), '省市');
      v.quality := v.quality - 40 * (v.province <> r.province)::int;
    END IF;
    v.city := substring(v_text FROM '^.{2,3}市');
    v_text := substr(v_text, coalesce(length(v.city), 0) + 1);
    v.district := substring(v_text FROM '^(.{1,4}(区|县))');
    v_text := substr(v_text, coalesce(length(v.district), 0) + 1);
    IF v.province = '上海' THEN
      v.city := '上海市';
    END IF;

    v_match := regexp_match(v_text, '^(.+(?:路|街|大道))([0-9零〇一二三四五六七八九十百两]+)号(.*)$');
    IF v_match IS NULL THEN
      v.rest := v_text;
      v.quality := v.quality / 3;
    ELSE
      v.road := v_match[1];
      v.house_no := house_number(v_match[2]);
      v.rest := nullif(upper(btrim(v_match[3], '-')), '');
    END IF;
    v.quality := v.quality - 5 * num_nulls(v.city, v.district, v.rest, v.phone);
    INSERT INTO addr_clean VALUES (v.*);
  END LOOP;
END $$;

-- 排线用：每个网点每条路上，单号和双号各送到哪一段
INSERT INTO addr_road
SELECT to_site, road, count(*),
       int4range(min(house_no) FILTER (WHERE house_no % 2 = 1), max(house_no) FILTER (WHERE house_no % 2 = 1), '[]'),
       int4range(min(house_no) FILTER (WHERE house_no % 2 = 0), max(house_no) FILTER (WHERE house_no % 2 = 0), '[]')
  FROM addr_clean JOIN waybill USING (wb_id)
 WHERE road IS NOT NULL AND quality >= 60
 GROUP BY 1, 2
HAVING count(DISTINCT house_no) > 1;
