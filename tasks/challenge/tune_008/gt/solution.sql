-- 六位分成前后两半，认出的三位里总有两位在同一半。所以存两份，各按一半分桶，一次查询只读一排桶。
-- 每一位上的字符分成十来个大小相近的组，易混的字符同组，三个组号就是桶号。Hive 把整数 n 放进第 n 个桶，压缩文本没有页脚要读。
-- 桶里的车牌按常见程度编号，排序后只存间隔：前面是十六进制的高位，最后一个字符是低三位和颜色。
SET SESSION join_distribution_type = 'BROADCAST';

-- 每一位一行，与 signs 逐字对应：classes 是组号，rarity 是罕见程度（三十六进制）。
CREATE VIEW etc.halves AS
WITH model AS (
  SELECT '0123456789ABCDEFGHJKLMNPQRSTUVWXYZ' AS signs,
         '55555555551089377c6a4b67ab259c8555'
      || '3625d14807b0c3d8cbadbc9bd919aca9a2'
      || '4815923706a0a4b999cccabc9b2bbaacb1'
      || '3648921705a0a3aba9a99bbabb29babba4'
      || '453697280190a4aaaaaaa9aa9a799a9a93'
      || '576493180290a5aa9a9a999aaa3aa9aa96' AS classes,
         'zzzzzzzzzz98eebiefefcgiigfachfhzzz'
      || 'cccchccdbciiiiiiiiiiiiiiiiiiiiiiii'
      || 'ccbbgbbcabjjjjjjjjjjjjjjjjjjjjjjjj'
      || 'abbbgaababmmmmmmmmmmmmmmmmmmmmmmmm'
      || 'aaaagbab9annnnnnnnnnnnnnnnnnnnnnnn'
      || 'abaagaab9annnnnnnnnnnnnnnnnnnnnnnn' AS rarity
), triples AS (
  SELECT half, substr(signs, a, 1) || substr(signs, b, 1) || substr(signs, c, 1) AS part,
         half * 4096 + from_base(substr(classes, half * 102 + a, 1) || substr(classes, half * 102 + 34 + b, 1)
                                 || substr(classes, half * 102 + 68 + c, 1), 16) AS slot,
         from_base(substr(rarity, half * 102 + a, 1), 36) + from_base(substr(rarity, half * 102 + 34 + b, 1), 36)
         + from_base(substr(rarity, half * 102 + 68 + c, 1), 36) AS rarity
  FROM model, UNNEST(ARRAY[0, 1]) AS h (half), UNNEST(sequence(1, 34)) AS x (a), UNNEST(sequence(1, 34)) AS y (b),
       UNNEST(sequence(1, 34)) AS z (c)
  WHERE half = 1 OR a BETWEEN 11 AND 31
)
SELECT half, part, slot, row_number() OVER (PARTITION BY slot ORDER BY rarity, part) - 1 AS in_slot,
       row_number() OVER (PARTITION BY half ORDER BY rarity, part) - 1 AS in_half
FROM triples;

CREATE TABLE etc.staged AS
WITH coded AS (
  SELECT IF(copy = 0, f.slot, b.slot) AS slot,
         IF(copy = 0, f.in_slot * 39304 + b.in_half, b.in_slot * 24276 + f.in_half) * 8 + strpos('白黑灰银蓝红棕绿', colour) - 1 AS x
  FROM etc.vehicles
  JOIN etc.halves f ON f.half = 0 AND f.part = substr(plate, 2, 3)
  JOIN etc.halves b ON b.half = 1 AND b.part = substr(plate, 5, 3)
  CROSS JOIN UNNEST(ARRAY[0, 1]) AS t (copy)
  WHERE status <> '注销'
), sorted AS (
  SELECT slot, array_sort(array_agg(x)) AS xs FROM coded GROUP BY 1
), gaps AS (
  SELECT slot, zip_with(xs, BIGINT '-8' || trim_array(xs, 1), (x, before) -> x - before / 8 * 8 - 8) AS gaps FROM sorted
)
-- 高位不浪费前导零：空串是 0，一位数是 1 到 16，两位数从 17 起。
SELECT slot, (row_number() OVER (ORDER BY slot) - 1) % 4 AS batch, array_join(transform(gaps, gap ->
         translate(substr(to_base(gap / 64 + from_base(substr('0ffffffff', 1, length(to_base(gap / 64 * 15 + 1, 16))), 16) / 15 * 14 + 1, 16), 2),
                   '0123456789', 'ghijklmnop') || chr(33 + gap % 64)), '') AS body
FROM gaps;

-- 一条语句至多写 1000 个文件。
SET SESSION hive.compression_codec = 'GZIP';
CREATE TABLE etc.plates (body VARCHAR, slot BIGINT) WITH (format = 'TEXTFILE', bucketed_by = ARRAY['slot'], bucket_count = 8192);
INSERT INTO etc.plates SELECT body, slot FROM etc.staged WHERE batch = 0;
INSERT INTO etc.plates SELECT body, slot FROM etc.staged WHERE batch = 1;
INSERT INTO etc.plates SELECT body, slot FROM etc.staged WHERE batch = 2;
INSERT INTO etc.plates SELECT body, slot FROM etc.staged WHERE batch = 3;
DROP TABLE etc.staged;

-- @workload
SET SESSION join_distribution_type = 'BROADCAST';
DELETE FROM etc.candidates;

INSERT INTO etc.candidates
WITH chosen AS (
  -- 这几层都是常量，所以规划时就知道要读哪些桶。
  SELECT *, IF(substr('${pattern}', 2, 3) LIKE '%?%?%', 1, 0) AS half,
         substr('${pattern}', IF(substr('${pattern}', 2, 3) LIKE '%?%?%', 5, 2), 3) AS seen,
         '?0123456789ABCDEFGHJKLMNPQRSTUVWXYZ' AS signs,
         '055555555551089377c6a4b67ab259c8555'
      || '03625d14807b0c3d8cbadbc9bd919aca9a2'
      || '04815923706a0a4b999cccabc9b2bbaacb1'
      || '03648921705a0a3aba9a99bbabb29babba4'
      || '0453697280190a4aaaaaaa9aa9a799a9a93'
      || '0576493180290a5aa9a9a999aaa3aa9aa96' AS classes
  FROM etc.plates
), addressed AS (
  SELECT *, half * 4096 + from_base(substr(classes, half * 105 + strpos(signs, substr(seen, 1, 1)), 1)
                                    || substr(classes, half * 105 + 35 + strpos(signs, substr(seen, 2, 1)), 1)
                                    || substr(classes, half * 105 + 70 + strpos(signs, substr(seen, 3, 1)), 1), 16) AS base,
         CASE strpos(seen, '?') WHEN 1 THEN 256 WHEN 2 THEN 16 WHEN 3 THEN 1 ELSE 0 END AS step
  FROM chosen
), tokens AS (
  SELECT half, slot, n, substr(token, 1, length(token) - 1) AS high, codepoint(CAST(substr(token, -1) AS VARCHAR(1))) - 33 AS low
  FROM addressed CROSS JOIN UNNEST(regexp_extract_all(body, '[a-p]*[^a-p]')) WITH ORDINALITY AS t (token, n)
  WHERE slot IN (base, base + step, base + 2 * step, base + 3 * step, base + 4 * step, base + 5 * step, base + 6 * step,
                 base + 7 * step, base + 8 * step, base + 9 * step, base + 10 * step, base + 11 * step, base + 12 * step,
                 base + 13 * step)
), decoded AS (
  SELECT half, slot, low % 8 AS colour, IF(half = 0, 39304, 24276) AS width,
         sum((from_base('0' || translate(high, 'ghijklmnop', '0123456789'), 16)
              + from_base(substr('011111111', 1, length(high) + 1), 16)) * 8 + low / 8 + 1)
           OVER (PARTITION BY slot ORDER BY n) - 1 AS code
  FROM tokens
), found AS (
  SELECT '粤' || IF(d.half = 0, own.part || other.part, other.part || own.part) AS plate, colour
  FROM decoded d
  JOIN etc.halves own ON own.slot = d.slot AND own.in_slot = code / width
  JOIN etc.halves other ON other.half = 1 - d.half AND other.in_half = code % width
)
SELECT plate, substr('白黑灰银蓝红棕绿', colour + 1, 1)
FROM found
WHERE substr(plate, 1, 2) || translate(substr(plate, 3), 'DBZS', '0825')
      LIKE replace(substr('${pattern}', 1, 2) || translate(substr('${pattern}', 3), 'DBZS', '0825'), '?', '_');
