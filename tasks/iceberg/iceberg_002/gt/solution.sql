MERGE INTO dim.store_history t
USING (
  WITH base AS (
    SELECT store_id, region, grade, manager, start_date, end_date FROM dim.store_history
    UNION ALL
    SELECT o.store_id, o.region, o.grade, o.manager, o.open_date, DATE '9999-12-31'
    FROM ods.store_opening o
    LEFT JOIN dim.store_history h ON h.store_id = o.store_id AND o.open_date BETWEEN h.start_date AND h.end_date
    WHERE o.dt = '${bizdate}' AND h.store_id IS NULL
  ), change AS (
    SELECT c.store_id, array_agg(
      CAST(ROW(i.target_column, c.new_value, c.from_date, coalesce(c.to_date, DATE '9999-12-31'))
        AS ROW(name varchar, val varchar, first_day date, last_day date))
      ORDER BY c.status_time DESC, c.order_no DESC) AS edits
    FROM (
      SELECT *, row_number() OVER (PARTITION BY order_no ORDER BY status_time DESC) AS recency
      FROM ods.store_change WHERE dt = '${bizdate}'
    ) c
    JOIN dim.change_item i ON i.item_code = c.item_code
    WHERE c.recency = 1 AND c.status = '已通过'
    GROUP BY 1
  ), cut AS (  -- 在每张单的两端把版本切开，每一段之内属性不变
    SELECT b.*, piece_start,
      coalesce(lead(piece_start) OVER (PARTITION BY b.store_id, b.start_date ORDER BY piece_start) - INTERVAL '1' DAY,
        b.end_date) AS piece_end,
      filter(c.edits, e -> piece_start BETWEEN e.first_day AND e.last_day) AS edits
    FROM base b
    LEFT JOIN change c ON c.store_id = b.store_id
    CROSS JOIN UNNEST(array_union(ARRAY[b.start_date],
      coalesce(flatten(transform(c.edits, e -> ARRAY[e.first_day, e.last_day + INTERVAL '1' DAY])), ARRAY[]))) AS p (piece_start)
    WHERE piece_start BETWEEN b.start_date AND b.end_date
  ), piece AS (
    SELECT store_id, piece_start, piece_end,
      zip_with(ARRAY['region', 'grade', 'manager'], ARRAY[region, grade, manager],
        (name, old) -> IF(any_match(edits, e -> e.name = name), filter(edits, e -> e.name = name)[1].val, old)) AS attrs
    FROM cut
  ), marked AS (
    SELECT *, lag(attrs) OVER w IS DISTINCT FROM attrs OR lag(piece_end) OVER w + INTERVAL '1' DAY < piece_start AS is_first
    FROM piece WINDOW w AS (PARTITION BY store_id ORDER BY piece_start)
  ), fresh AS (
    SELECT store_id, attrs[1] AS region, attrs[2] AS grade, attrs[3] AS manager,
      min(piece_start) AS start_date, max(piece_end) AS end_date
    FROM (SELECT *, count_if(is_first) OVER (PARTITION BY store_id ORDER BY piece_start) AS island FROM marked)
    GROUP BY store_id, island, attrs
  )
  SELECT f.*, coalesce(h.store_sk,
    max(h.store_sk) OVER () + row_number() OVER (PARTITION BY h.store_sk ORDER BY f.store_id, f.start_date)) AS store_sk
  FROM fresh f FULL JOIN dim.store_history h ON h.store_id = f.store_id AND h.start_date = f.start_date
) s ON t.store_sk = s.store_sk
WHEN MATCHED AND s.store_id IS NULL THEN DELETE
WHEN MATCHED AND (t.region, t.grade, t.manager, t.end_date) IS DISTINCT FROM (s.region, s.grade, s.manager, s.end_date) THEN
  UPDATE SET region = s.region, grade = s.grade, manager = s.manager, end_date = s.end_date, etl_date = DATE '${bizdate}'
WHEN NOT MATCHED THEN
  INSERT VALUES (s.store_sk, s.store_id, s.region, s.grade, s.manager, s.start_date, s.end_date, DATE '${bizdate}');
