-- 读一行记一次，所以辅助表把同时要用的数字装进同一行。c 是城市编号，日期记作 2024-01-01 之后的天数。
SET SESSION group_concat_max_len=100000, sort_buffer_size=134217728, tmp_table_size=268435456;
CREATE TEMPORARY TABLE days(d SMALLINT PRIMARY KEY) ENGINE=MEMORY
  WITH RECURSIVE r(d) AS (SELECT 0 UNION ALL SELECT d+1 FROM r WHERE d<180) SELECT d FROM r;
CREATE TEMPORARY TABLE s(shop_id SMALLINT PRIMARY KEY) ENGINE=MEMORY
  SELECT shop_id, DENSE_RANK() OVER (ORDER BY city) c, DENSE_RANK() OVER (ORDER BY category) g, city, category
    FROM shops;

-- 分页：每个城市已完成的订单按时间排好，每单 10 字节，一行 19 单。
CREATE TABLE pack_orders(k INT PRIMARY KEY, v VARBINARY(190) NOT NULL);
INSERT INTO pack_orders
SELECT k, GROUP_CONCAT(UNHEX(CONCAT(LPAD(HEX(x),12,'0'),LPAD(HEX(y),8,'0'))) ORDER BY x SEPARATOR '')
FROM (SELECT c*100000+(ROW_NUMBER() OVER (PARTITION BY c ORDER BY x)-1) DIV 19 k, x, y
  FROM (SELECT c, TIMESTAMPDIFF(SECOND,'2024-01-01',placed_at)<<24|order_id x, shop_id<<16|amount_fen y
    FROM orders STRAIGHT_JOIN s USING (shop_id) WHERE status='已完成') a) b
GROUP BY k ORDER BY k;

-- 分位数：第 d 天之前各配送时长的单数，每个时长占 4 位十进制数字，15 个时长拼成一个大数来累加。
CREATE TEMPORARY TABLE p10(m TINYINT PRIMARY KEY, q TINYINT, w DECIMAL(60)) ENGINE=MEMORY
  SELECT d m, IF(d<10,0,(d-10) DIV 15) q, IF(d<10,0,CAST(CONCAT('1',REPEAT('0000',14-(d+5)%15)) AS DECIMAL(60))) w
    FROM days WHERE d<100;
CREATE TEMPORARY TABLE h(c TINYINT,g TINYINT,q TINYINT,d SMALLINT,w DECIMAL(65),n INT,PRIMARY KEY(c,g,q,d))
  ENGINE=MEMORY
  SELECT c,g,q,DATEDIFF(placed_at,'2023-12-31') d,SUM(w) w,COUNT(*) n
  FROM orders STRAIGHT_JOIN s USING (shop_id) STRAIGHT_JOIN p10 ON m=IFNULL(delivery_minutes,0) WHERE status='已完成'
    GROUP BY 1,2,3,4;
CREATE TEMPORARY TABLE ci ENGINE=MEMORY SELECT DISTINCT c,city FROM s;
CREATE TEMPORARY TABLE ca ENGINE=MEMORY SELECT DISTINCT g,category FROM s;
CREATE TEMPORARY TABLE qs ENGINE=MEMORY SELECT d q FROM days WHERE d<6;
-- 每行末尾另记城市编号，以及该城市此前的订单数，供分页定位。
CREATE TABLE pack_minutes(k BIGINT PRIMARY KEY, v VARBINARY(184) NOT NULL);
INSERT INTO pack_minutes
SELECT CRC32(CONCAT(city,category))*200+d k, CONCAT(v,UNHEX(LPAD(HEX(c<<24|CAST(SUM(n) OVER (PARTITION BY c,d) AS
  UNSIGNED)),8,'0')))
FROM (SELECT c,g,d,SUM(n) n,GROUP_CONCAT(UNHEX(RIGHT(LPAD(w,66,'0'),60)) ORDER BY q SEPARATOR '') v
  FROM (SELECT c,g,q,d,SUM(IFNULL(w,0)) OVER x w,SUM(IFNULL(n,0)) OVER x n
    FROM ci CROSS JOIN ca CROSS JOIN qs CROSS JOIN days LEFT JOIN h USING (c,g,q,d)
    WINDOW x AS (PARTITION BY c,g,q ORDER BY d ROWS UNBOUNDED PRECEDING)) a GROUP BY c,g,d) b
JOIN (SELECT DISTINCT c,g,city,category FROM (SELECT DENSE_RANK() OVER (ORDER BY city) c,city FROM shops
  GROUP BY city) x,
  (SELECT DENSE_RANK() OVER (ORDER BY category) g,category FROM shops GROUP BY category) y) z USING (c,g)
ORDER BY k;

-- 排行：以 5 天为一格估出成交额的上下界，只留下可能进前十的商家，常上榜的排在前面，34 家一组。
SET SESSION max_heap_table_size=268435456;
CREATE TEMPORARY TABLE dr(shop_id SMALLINT,d SMALLINT,r INT,PRIMARY KEY(shop_id,d)) ENGINE=MEMORY
  SELECT shop_id,DATEDIFF(placed_at,'2023-12-31') d,SUM(amount_fen) r FROM orders WHERE status='已完成' GROUP BY 1,2;
CREATE TEMPORARY TABLE r5(shop_id SMALLINT,d SMALLINT,r BIGINT,PRIMARY KEY(shop_id,d)) ENGINE=MEMORY
  SELECT shop_id,(d+4) DIV 5 d,SUM(r) r FROM dr GROUP BY 1,2;
CREATE TEMPORARY TABLE lo(shop_id SMALLINT,d SMALLINT,r BIGINT,PRIMARY KEY(shop_id,d)) ENGINE=MEMORY
  SELECT shop_id,d,SUM(IFNULL(r,0)) OVER (PARTITION BY shop_id ORDER BY d ROWS UNBOUNDED PRECEDING) r
  FROM s CROSS JOIN days LEFT JOIN r5 USING (shop_id,d) WHERE d<=36;
CREATE TEMPORARY TABLE hi LIKE lo;
INSERT INTO hi SELECT * FROM lo;
CREATE TEMPORARY TABLE st(KEY(c)) ENGINE=MEMORY
  SELECT c,shop_id,r tot,ROW_NUMBER() OVER (PARTITION BY c ORDER BY r DESC) n FROM s JOIN lo USING (shop_id) WHERE d=36;
CREATE TEMPORARY TABLE thr ENGINE=MEMORY
  SELECT c,i,j,MAX(IF(n=10,r,1)) t FROM (
    SELECT c,lo.d i,hi.d j,hi.r-lo.r r,ROW_NUMBER() OVER (PARTITION BY c,lo.d,hi.d ORDER BY hi.r-lo.r DESC) n
    FROM st JOIN lo USING (shop_id) JOIN hi USING (shop_id) WHERE st.n<=20 AND hi.d-lo.d BETWEEN 5 AND 24) a
      GROUP BY c,i,j;
CREATE TEMPORARY TABLE cand ENGINE=MEMORY
  SELECT STRAIGHT_JOIN thr.c,i,j,st.shop_id FROM thr JOIN st ON st.c=thr.c AND tot>=t
  JOIN lo ON lo.shop_id=st.shop_id AND lo.d=GREATEST(i-1,0) JOIN hi ON hi.shop_id=st.shop_id AND hi.d=LEAST(j+1,36)
    WHERE hi.r-lo.r>=t;
CREATE TEMPORARY TABLE sg(shop_id SMALLINT PRIMARY KEY) ENGINE=MEMORY
  SELECT c,shop_id,(ROW_NUMBER() OVER (PARTITION BY c ORDER BY COUNT(*) DESC,shop_id)-1) DIV 34 g FROM cand
    GROUP BY c,shop_id;
CREATE TEMPORARY TABLE need(c TINYINT,i TINYINT,v VARBINARY(20),PRIMARY KEY(c,i)) ENGINE=MEMORY
  SELECT c,i,GROUP_CONCAT(CHAR(g) ORDER BY j SEPARATOR '') v FROM (
    SELECT thr.c,i,j,IFNULL(g,0) g FROM thr LEFT JOIN (SELECT sg.c,i,j,MAX(g) g FROM cand JOIN sg USING (shop_id)
      GROUP BY 1,2,3) m USING (c,i,j)) a GROUP BY c,i;
-- 每行先用 20 字节记下各种区间还要多读几组，再记每家的累计成交额（29 位）和编号（11 位）。
CREATE TABLE pack_revenue(k INT PRIMARY KEY, v VARBINARY(190) NOT NULL);
INSERT INTO pack_revenue
SELECT (a.c*200+d)*100+g k,CONCAT(RPAD(IFNULL(need.v,''),20,x'00'),a.v) FROM (
  SELECT c,d,g,GROUP_CONCAT(UNHEX(LPAD(HEX((r%536870912)<<11|(2047-shop_id)),10,'0')) ORDER BY shop_id SEPARATOR '') v
  FROM (SELECT c,g,shop_id,d,SUM(IFNULL(r,0)) OVER (PARTITION BY shop_id ORDER BY d ROWS UNBOUNDED PRECEDING) r
    FROM sg CROSS JOIN days LEFT JOIN dr USING (shop_id,d)) x GROUP BY c,d,g) a
LEFT JOIN need ON need.c=a.c AND need.i=(d+4) DIV 5 ORDER BY k;

-- 压缩 orders 来腾出空间。结果表加上隐藏的行号，这样覆盖一行只算读一行。
ALTER TABLE orders ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=8, ALGORITHM=COPY;
DELETE FROM order_page;
ALTER TABLE order_page ADD slot TINYINT NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY;
DELETE FROM delivery_percentiles;
ALTER TABLE delivery_percentiles ADD slot TINYINT NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY;
DELETE FROM top_shops;
ALTER TABLE top_shops ADD slot TINYINT NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY;
-- 先把各表打开一次，免得第一个请求去读数据字典。
SELECT COUNT(*) FROM order_page;
SELECT COUNT(*) FROM delivery_percentiles;
SELECT COUNT(*) FROM top_shops;
SELECT COUNT(*) FROM pack_orders;
SELECT COUNT(*) FROM pack_minutes;
SELECT COUNT(*) FROM pack_revenue;

-- @workload
-- 读临时表也要计数，所以循环都展开成语句文本，在会话变量里算。先按名次直接取出这一页。
SET @f=DATEDIFF('${from_day}','2024-01-01'), @t=DATEDIFF('${to_day}','2023-12-31'), @k=CRC32('${city}${category}')*200;
SET @a=REPEAT('0',368), @b=@a, @x='', @y='', @i=0, @j=0, @z=0, @m=0, @s=0;
SELECT HEX(v) INTO @b FROM pack_minutes WHERE k=@k+@t;
SELECT HEX(v) INTO @a FROM pack_minutes WHERE k=@k+@f AND @f>0;
SET @c=CAST(CONV(SUBSTR(@b,361,2),16,10) AS SIGNED), @hi=CAST(CONV(RIGHT(@b,6),16,10) AS SIGNED)-(${page}-1)*20;
SET @n=GREATEST(0,LEAST(20,@hi-CAST(CONV(RIGHT(@a,6),16,10) AS SIGNED)));
SET @lo=(@hi-@n) DIV 19;
SELECT HEX(v) INTO @x FROM pack_orders WHERE k=@c*100000+@lo AND @n>0;
SELECT HEX(v) INTO @y FROM pack_orders WHERE k=@c*100000+@lo+1 AND @n>0 AND @hi>@lo*19+19;
SET @x=SUBSTR(CONCAT(@x,@y),(@hi-@n-@lo*19)*20+1);
SET @i=0;
SET @q=IF(@n>0,CONCAT('REPLACE INTO order_page(slot,order_id,shop_id,placed_at,amount_fen) VALUES ',
  SUBSTR(REPEAT(",(@i:=@i+1,CAST(CONV(SUBSTR(@x,(@n-@i)*20+7,6),16,10) AS SIGNED),CAST(CONV(SUBSTR(@x,(@n-@i)*20+13,4),16,10) AS SIGNED),TIMESTAMP'2024-01-01 00:00:00'+INTERVAL CAST(CONV(SUBSTR(@x,(@n-@i)*20+1,6),16,10) AS SIGNED) SECOND,CAST(CONV(SUBSTR(@x,(@n-@i)*20+17,4),16,10) AS SIGNED))",
  @n),2)),'DO 0');
PREPARE q FROM @q; EXECUTE q;
SET @q=IF(@n<20,CONCAT('DELETE FROM order_page WHERE slot>',@n),'DO 0');
PREPARE q FROM @q; EXECUTE q;

-- 两端的累计值相减，就是区间内的直方图。分位数是累计单数刚好够数的那个时长。
SET @h=CONCAT(RIGHT(CAST(CONCAT('2',SUBSTR(@b,1,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,1,60) AS DECIMAL(65)),60),
RIGHT(CAST(CONCAT('2',SUBSTR(@b,61,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,61,60) AS DECIMAL(65)),60),
RIGHT(CAST(CONCAT('2',SUBSTR(@b,121,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,121,60) AS DECIMAL(65)),60),
RIGHT(CAST(CONCAT('2',SUBSTR(@b,181,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,181,60) AS DECIMAL(65)),60),
RIGHT(CAST(CONCAT('2',SUBSTR(@b,241,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,241,60) AS DECIMAL(65)),60),
RIGHT(CAST(CONCAT('2',SUBSTR(@b,301,60)) AS DECIMAL(65))-CAST(SUBSTR(@a,301,60) AS DECIMAL(65)),60)), @j=-3;
SET @q=CONCAT('SET @m=0',REPEAT('+CAST(SUBSTR(@h,@j:=@j+4,4) AS SIGNED)',90));
PREPARE q FROM @q; EXECUTE q;
SET @n=IF(@m>0,3,0), @x='';
SET @j=-3, @s=0;
SET @q=CONCAT('SET @p50=10',REPEAT('+((@s:=@s+CAST(SUBSTR(@h,@j:=@j+4,4) AS SIGNED))*100<@m*50)',90));
PREPARE q FROM @q; EXECUTE q;
SET @j=-3, @s=0;
SET @q=CONCAT('SET @p90=10',REPEAT('+((@s:=@s+CAST(SUBSTR(@h,@j:=@j+4,4) AS SIGNED))*100<@m*90)',90));
PREPARE q FROM @q; EXECUTE q;
SET @j=-3, @s=0;
SET @q=CONCAT('SET @p99=10',REPEAT('+((@s:=@s+CAST(SUBSTR(@h,@j:=@j+4,4) AS SIGNED))*100<@m*99)',90));
PREPARE q FROM @q; EXECUTE q;
SET @i=0;
SET @q=IF(@n>0,CONCAT('REPLACE INTO delivery_percentiles(slot,percent,minutes) VALUES ',
  SUBSTR(REPEAT(",(@i:=@i+1,ELT(@i,50,90,99),ELT(@i,@p50,@p90,@p99))",@n),2)),'DO 0');
PREPARE q FROM @q; EXECUTE q;
SET @q=IF(@n<3,CONCAT('DELETE FROM delivery_percentiles WHERE slot>',@n),'DO 0');
PREPARE q FROM @q; EXECUTE q;

-- 读出候选商家在区间两端的累计成交额。
SET @a='', @b='', @x='', @y='', @f0=(@c*200+@f)*100, @t0=(@c*200+@t)*100;
SELECT HEX(v) INTO @a FROM pack_revenue WHERE k=@f0;
SELECT HEX(SUBSTR(v,21)) INTO @b FROM pack_revenue WHERE k=@t0;
SET @g=IFNULL(CAST(CONV(SUBSTR(@a,(@t DIV 5-(@f+4) DIV 5-5)*2+1,2),16,10) AS SIGNED),0), @a=SUBSTR(@a,41);
SET SESSION group_concat_max_len=100000;
SET @all=CONCAT_WS(',','#+1','#+2','#+3','#+4','#+5','#+6','#+7','#+8','#+9','#+10','#+11','#+12','#+13','#+14','#+15',
  '#+16','#+17','#+18','#+19','#+20','#+21','#+22','#+23','#+24','#+25','#+26','#+27','#+28','#+29','#+30','#+31',
  '#+32','#+33','#+34','#+35','#+36','#+37','#+38','#+39','#+40','#+41','#+42','#+43','#+44','#+45','#+46','#+47',
  '#+48','#+49','#+50','#+51','#+52','#+53','#+54','#+55','#+56','#+57','#+58','#+59');
SET @q=IF(@g=0,'DO 0',
  CONCAT('SELECT GROUP_CONCAT(HEX(SUBSTR(v,21)) ORDER BY k SEPARATOR "") INTO @x FROM pack_revenue WHERE k IN (',
  REPLACE(SUBSTRING_INDEX(@all,',',@g),'#',@f0),')'));
PREPARE q FROM @q; EXECUTE q;
SET @q=IF(@g=0,'DO 0',
  CONCAT('SELECT GROUP_CONCAT(HEX(SUBSTR(v,21)) ORDER BY k SEPARATOR "") INTO @y FROM pack_revenue WHERE k IN (',
  REPLACE(SUBSTRING_INDEX(@all,',',@g),'#',@t0),')'));
PREPARE q FROM @q; EXECUTE q;
-- 连取十次最大值，每次只看比上一次小的。
SET @a=CONCAT(@a,@x), @b=CONCAT(@b,@y), @s=1099511627776, @x='', @n=0;
SET @q=CONCAT('SET @s=GREATEST(0,0',
  REPEAT(',IF((@z:=(CAST(CONV(SUBSTR(@b,@j:=@j+10,10),16,10) AS SIGNED)+1099511627776-(CAST(CONV(SUBSTR(@a,@j,10),16,10) AS SIGNED)>>11<<11))%1099511627776)<@m,@z,0)',
  LENGTH(@b) DIV 10),')');
PREPARE q FROM @q;
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @m=@s, @j=-9; EXECUTE q; SET @n=@n+(@s>2047), @x=CONCAT(@x,LPAD(@s,13,'0'));
SET @i=0;
SET @q=IF(@n>0,CONCAT('REPLACE INTO top_shops(slot,shop_id,revenue_fen) VALUES ',
  SUBSTR(REPEAT(",(@i:=@i+1,2047-(CAST(SUBSTR(@x,@i*13-12,13) AS UNSIGNED)&2047),CAST(SUBSTR(@x,@i*13-12,13) AS UNSIGNED)>>11)",
  @n),2)),'DO 0');
PREPARE q FROM @q; EXECUTE q;
SET @q=IF(@n<10,CONCAT('DELETE FROM top_shops WHERE slot>',@n),'DO 0');
PREPARE q FROM @q; EXECUTE q;
