-- 每晚只读新落地的变更、当晚到期的业绩和一份树快照，在会话变量里更新，再整表写出 team_sales。
-- snap 是树快照，每晚一代；ord 和 dlr 是每张订单、每个经销商的最新版本；due 按支付日存放业绩，出窗口时扣除。
-- 快照在 snap 里约有 70 行，所以视图 snap_copy 的定义里另存一份，一次读完；副本过期或放不下时才读 snap。
-- 状态在一个事务里提交，team_sales 每次都由状态重写，所以可以随时中断、重跑。
SET NAMES latin1 COLLATE latin1_bin;
CREATE TABLE IF NOT EXISTS snap(k int PRIMARY KEY, b varbinary(200));
SET SESSION group_concat_max_len=100000000, @key=0, @h='', @today=DATEDIFF('${run_date}','2000-01-01'),
  @l='', @d1='', @d2='', @d3='', @d4='', @d5='', @tree='a', @rows='', @w='', @s='', @q='',
  @v=0, @k=0, @i=0, @j=0, @t=0, @m=0, @p=15, @n=0, @p1=0, @p2=0, @p3=0, @p4=0,
  @s0=0,@s1=0,@s2=0,@s3=0,@s4=0,@s5=0,@f0=0,@f1=0,@f2=0,@f3=0,@f4=0,@f5=0,@m0=0,@m1=0,@m2=0,@m3=0,@m4=0,@m5=0;
SELECT k,HEX(b) INTO @key,@h FROM snap ORDER BY k DESC LIMIT 1;
SET @first=@key=0, @last=@key DIV 1000, @since=DATE'2000-01-01'+INTERVAL (@key DIV 1000) DAY;
SET @x=IF(@first,'CREATE TABLE IF NOT EXISTS ord(id int PRIMARY KEY,v int,dealer int,d int,fen int)','DO 0');
PREPARE s FROM @x; EXECUTE s;
SET @x=IF(@first,'CREATE TABLE IF NOT EXISTS dlr(id int PRIMARY KEY,v int,par int)','DO 0');
PREPARE s FROM @x; EXECUTE s;
SET @x=IF(@first,'CREATE TABLE IF NOT EXISTS due(d int,night int,i int,b varbinary(200),PRIMARY KEY(d,night,i))',
  'DO 0');
PREPARE s FROM @x; EXECUTE s;
SET @x=IF(@first,'DO @copy:=NULL','SELECT IF(k=@key,h,NULL) INTO @copy FROM snap_copy');
PREPARE s FROM @x; EXECUTE s;
START TRANSACTION;

-- 订单：@l 记下 (支付日,门店,±金额)。先加新值；若已有此单，再减去落败的那个版本。
-- 连接用的是 latin1，所以“已支付”写成十六进制。
INSERT INTO ord
SELECT order_id, lsn+0*LENGTH(@l:=CONCAT(@l,IF(status=_utf8mb4 X'E5B7B2E694AFE4BB98' AND
  DATEDIFF(paid_on,'2000-01-01')>@today-60,
    CONCAT('<',DATEDIFF(paid_on,'2000-01-01'),',',dealer_id,',',amount_fen,';'),''))),
  dealer_id, IF(status=_utf8mb4 X'E5B7B2E694AFE4BB98',DATEDIFF(paid_on,'2000-01-01'),0), amount_fen
FROM order_changes WHERE landed_on>CAST(@since AS DATE)
ON DUPLICATE KEY UPDATE
  dealer=IF(VALUES(v)>v,VALUES(dealer),dealer)+0*LENGTH(@l:=CONCAT(@l,IF(VALUES(v)>v,
    IF(d>@today-60,CONCAT('<',d,',',dealer,',',-fen,';'),''),
    IF(VALUES(d)>@today-60,CONCAT('<',VALUES(d),',',VALUES(dealer),',',-VALUES(fen),';'),'')))),
  d=IF(VALUES(v)>v,VALUES(d),d), fen=IF(VALUES(v)>v,VALUES(fen),fen), v=GREATEST(VALUES(v),v);

-- 经销商：按级记下 (自己,上级)；过期的变更之后再记一次现有的上级。
INSERT INTO dlr
SELECT dealer_id, lsn+0*LENGTH(@w:=CONCAT('<',MID('abcde',@t:=tier,1),dealer_id,',',MID('zabcd',tier,1),
  IFNULL(parent_id,0),';'))*LENGTH(
  CASE tier WHEN 1 THEN @d1:=CONCAT(@d1,@w) WHEN 2 THEN @d2:=CONCAT(@d2,@w) WHEN 3 THEN @d3:=CONCAT(@d3,@w)
    WHEN 4 THEN @d4:=CONCAT(@d4,@w) ELSE @d5:=CONCAT(@d5,@w) END), parent_id
FROM dealer_changes WHERE landed_on>CAST(@since AS DATE)
ON DUPLICATE KEY UPDATE par=IF(VALUES(v)>v,VALUES(par),par),
  v=GREATEST(VALUES(v),v)+0*LENGTH(@w:=IF(VALUES(v)>v,'',CONCAT('<',MID('abcde',@t,1),id,',',MID('zabcd',@t,1),
    IFNULL(par,0),';')))*LENGTH(
  CASE @t WHEN 1 THEN @d1:=CONCAT(@d1,@w) WHEN 2 THEN @d2:=CONCAT(@d2,@w) WHEN 3 THEN @d3:=CONCAT(@d3,@w)
    WHEN 4 THEN @d4:=CONCAT(@d4,@w) ELSE @d5:=CONCAT(@d5,@w) END);

-- 到期的业绩：每个半字节一位数字，门店 A 金额 B，C 为负号，F 为填充。
SET @e=IFNULL((SELECT GROUP_CONCAT(HEX(b) SEPARATOR '') FROM due WHERE d>@last-60 AND d<=@today-60),''),
  @h=IFNULL(@copy,CONCAT(IFNULL((SELECT GROUP_CONCAT(HEX(b) ORDER BY k SEPARATOR '') FROM snap
    WHERE @copy IS NULL AND k>=@last*1000 AND k<@key),''),@h));
SET @x=IF(@first,'INSERT INTO due SELECT d,0,g,UNHEX(CONCAT(GROUP_CONCAT(e SEPARATOR ""),IF(SUM(LENGTH(e))%2,"F",""))) FROM
  (SELECT d,e,SUM(LENGTH(e)) OVER (PARTITION BY d ORDER BY id) DIV 356 g FROM (SELECT id,d,CONCAT(dealer,"A",fen,"B") e FROM ord WHERE d>@today-60) a) b GROUP BY d,g',
  IF(@l='','DO 0',CONCAT('INSERT INTO due VALUES ',MID(REGEXP_REPLACE(REPLACE(@l,'-','C'),
    '<([0-9]+),([0-9]+),([C0-9]+);',',($1,@today,@n:=@n+1,UNHEX("$2A$3B"))'),2))));
PREPARE s FROM @x; EXECUTE s;

-- 以下用 BENCHMARK(n, 表达式) 作循环。快照（后序）解码成先序文本 @tree，如 a1=0;b2=0;…e9=500;
SET @base=IF(@first,(SELECT IFNULL(MIN(id),0) FROM dlr WHERE @first),CAST(CONV(LEFT(@h,8),16,10) AS SIGNED)),
  @n=IF(@first,0,CAST(CONV(MID(@h,9,6),16,10) AS SIGNED)), @q=CONCAT(@d1,@d2,@d3,@d4,@d5),
  @e=CONCAT(REGEXP_REPLACE(@l,'<[0-9]+,',''),REPLACE(REPLACE(REPLACE(REPLACE(@e,'F',''),'AC',','),'A',',-'),'B',';'));
DO BENCHMARK(@n,CONCAT(@w:=MID(@h,@p,24),@v:=CAST(CONV(LEFT(@w,4),16,10) AS SIGNED),
  @k:=CASE @v DIV 20480 WHEN 1 THEN IF(MID(@w,5,1)='F',12,9) WHEN 3 THEN IF(@v<62464,6,24) ELSE 4 END,@p:=@p+@k,
  LENGTH(@tree:=CONCAT(CASE @k WHEN 6 THEN CONCAT(MID('abc',MID(@w,2,1),1),
    @base+CAST(CONV(MID(@w,3,4),16,10) AS SIGNED),'=0')
    WHEN 24 THEN CONCAT(MID('....abcde',MID(@w,2,1),1),CONV(MID(@w,3,8),16,10),'=',CONV(MID(@w,11),16,10))
    ELSE CONCAT(IF(@v<40960,'e','d'),@base+@v%20480,'=',CASE @k WHEN 4 THEN '0'
      WHEN 9 THEN CONV(MID(@w,5,5),16,10) ELSE CONV(MID(@w,6,7),16,10) END) END,';',@tree))));

-- 入网、换上级：把整棵子树剪下，贴到上级后面。
DO @p:=2, BENCHMARK(LENGTH(@q)-LENGTH(REPLACE(@q,';','')),CONCAT(@w:=SUBSTRING_INDEX(MID(@q,@p,40),';',1),
  @p:=@p+LENGTH(@w)+2,
  @s:=CONCAT(SUBSTRING_INDEX(@w,',',1),'='),@i:=LOCATE(@s,@tree),
  LENGTH(@s:=IF(@i,MID(@tree,@i,REGEXP_INSTR(@tree,CONCAT('[a-',LEFT(@w,1),']'),@i+1)-@i),CONCAT(@s,'0;'))),
  IF(@i,LENGTH(@tree:=INSERT(@tree,@i,LENGTH(@s),'')),0),
  LENGTH(@tree:=INSERT(@tree,IF(LEFT(@w,1)='a',1,LOCATE(';',@tree,
    LOCATE(CONCAT(SUBSTRING_INDEX(@w,',',-1),'='),@tree))+1),0,@s))));

-- 把增量加到门店上。
DO @p:=1, BENCHMARK(LENGTH(@e)-LENGTH(REPLACE(@e,';','')),CONCAT(@w:=SUBSTRING_INDEX(MID(@e,@p,40),';',1),
  @p:=@p+LENGTH(@w)+1,
  @s:=CONCAT('e',CAST(SUBSTRING_INDEX(@w,',',1) AS SIGNED),'='),@i:=LOCATE(@s,@tree)+LENGTH(@s),
    @s:=SUBSTRING_INDEX(MID(@tree,@i,24),';',1),
  LENGTH(@tree:=INSERT(@tree,@i,LENGTH(@s),CAST(@s AS SIGNED)+CAST(SUBSTRING_INDEX(@w,',',-1) AS SIGNED)))));

-- 重新编码，存为今晚的快照。@rows 按后序记下每个经销商的级别、编号、上级和金额。
DO @h:='', @p:=1, @n:=LENGTH(@tree)-LENGTH(REPLACE(@tree,';',''));
DO BENCHMARK(@n,CONCAT(@w:=SUBSTRING_INDEX(MID(@tree,@p,40),';',1),@p:=@p+LENGTH(@w)+1,@t:=ASCII(@w)-96,
  @i:=CAST(MID(SUBSTRING_INDEX(@w,'=',1),2) AS SIGNED),@v:=@i-@base,@m:=CAST(SUBSTRING_INDEX(@w,'=',-1) AS SIGNED),
  LENGTH(@h:=CONCAT(CASE WHEN @v<0 OR @v>20479 OR @m>268435455 THEN
    CONCAT('F',@t+4,LPAD(HEX(@i),8,'0'),LPAD(HEX(@m),14,'0'))
    WHEN @t<4 THEN HEX((240+@t)*65536+@v) WHEN @t=4 THEN HEX(40960+@v) WHEN @m=0 THEN LPAD(HEX(@v),4,'0')
    WHEN @m<983040 THEN HEX((20480+@v)*1048576+@m) ELSE HEX(((20480+@v)*16+15)*268435456+@m) END,@h)),
  LENGTH(@rows:=CONCAT(@t,@i,',',ELT(@t,'NULL',@p1,@p2,@p3,@p4),',',@m,';',@rows)),
  CASE @t WHEN 1 THEN @p1:=@i WHEN 2 THEN @p2:=@i WHEN 3 THEN @p3:=@i WHEN 4 THEN @p4:=@i ELSE 0 END));
SET @z=UNHEX(CONCAT(LPAD(HEX(@base),8,'0'),LPAD(HEX(@n),6,'0'),@h,IF(LENGTH(@h)%2,'0',''))), @k=-1,
  @j=200-LENGTH(@today*1000);
SET @x=IF(@today>@last,CONCAT('INSERT INTO snap VALUES ',MID(REPEAT(',(@today*1000+(@k:=@k+1),MID(@z,@k*@j+1,@j))',
  CEIL(LENGTH(@z)/@j)),2)),'DO 0');
PREPARE s FROM @x; EXECUTE s;
COMMIT;
-- 副本带着快照末行的键。全部定义不得超过 100 kB，所以太大的快照不存副本。
SET @x=IF(@today>@last OR @copy IS NULL,CONCAT('CREATE OR REPLACE VIEW snap_copy AS SELECT ',
  @today*1000+CEIL(LENGTH(@z)/@j)-1,' k,',IF(LENGTH(@z)>45000,'NULL',QUOTE(HEX(@z))),' h'),'DO 0');
PREPARE s FROM @x; EXECUTE s;

-- 下级先于上级写出，各级的累加器为 @s（门店数）、@f（业绩）、@m（最大分支）。
DO @p:=1, @q:='', BENCHMARK(@n,CONCAT(@w:=SUBSTRING_INDEX(MID(@rows,@p,60),';',1),@p:=@p+LENGTH(@w)+1,
  CASE LEFT(@w,1)
    WHEN '1' THEN CONCAT(@i:=@s1,@v:=@f1,@m:=@m1,@s1:=0,@f1:=0,@m1:=0)
    WHEN '2' THEN CONCAT(@i:=@s2,@v:=@f2,@m:=@m2,@s2:=0,@f2:=0,@m2:=0,@s1:=@s1+@i,@f1:=@f1+@v,@m1:=GREATEST(@m1,@v))
    WHEN '3' THEN CONCAT(@i:=@s3,@v:=@f3,@m:=@m3,@s3:=0,@f3:=0,@m3:=0,@s2:=@s2+@i,@f2:=@f2+@v,@m2:=GREATEST(@m2,@v))
    WHEN '4' THEN CONCAT(@i:=@s4,@v:=@f4,@m:=@m4,@s4:=0,@f4:=0,@m4:=0,@s3:=@s3+@i,@f3:=@f3+@v,@m3:=GREATEST(@m3,@v))
    WHEN '5' THEN CONCAT(@i:=1,@v:=CAST(SUBSTRING_INDEX(@w,',',-1) AS SIGNED),@m:=0,@s4:=@s4+@i,@f4:=@f4+@v,
      @m4:=GREATEST(@m4,@v)) END,
  LENGTH(@q:=CONCAT(@q,',(',SUBSTRING_INDEX(MID(@w,2),',',2),',',@i,',',@v,',',@m,')'))));
SET @x=IF(@first,'CREATE TABLE IF NOT EXISTS team_sales(dealer_id int PRIMARY KEY,parent_id int,stores int,team_fen bigint,top_branch_fen bigint)',
  'TRUNCATE team_sales');
PREPARE s FROM @x; EXECUTE s;
SET @x=IF(@n,CONCAT('INSERT INTO team_sales VALUES ',MID(@q,2)),'DO 0');
PREPARE s FROM @x; EXECUTE s;
