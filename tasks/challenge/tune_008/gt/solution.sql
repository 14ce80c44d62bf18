-- 认出的三位里，总有两位同在前半或后半。所以存两份网格，各把一半分得细、另一半分得粗，易混的字符同格。
-- 第 k 格就是第 k 个桶，只有一行文本 p，没有页脚要读。
-- m 是六位和颜色的字符表，越常见的重复越多；bounds 是各格在其中的边界，strides 是格号的步长。
CREATE VIEW etc.model AS SELECT grid,bounds,strides,CAST(ARRAY[
 'BBBBBBBBBBBBBBBBBBBBBBBBBBBBBAAAAAAAAAAAAAAAAAAAAAAAAASSSSSSSSSSSSSSSSSSSEEEEEEEEEEEEEEEEELLLLLLLLLLLLTTTTTTTTTTTTJJJJJJJJJPPPGGGGGGGGNNNCCCCCCCCFFFDDDDDDDDWWWWKKKKKKKUUUURRRRRRRQQQQQHHHHHHMMMMMVVVVVV',
 '00000000000000DDDD8888888888888888BBBB22222222222222ZZZZ55555555555555SSSS1111111111111133333333333333666666666666666777777777777999999999999994444AAAACCCCEEEEFFFFGGGGHHHHJJJJKKKKLLLLMMMMNNNNPPPPQQQQRRRRTTTTUUUUVVVVWWWWXXXXYYYY',
 '0000000000000000DDD88888888888888888888BBB2222222222222222ZZZ5555555555555555SSS111111111111111133333333333333336666666666666666667777777777777777999999999999999944444AAACCCEEEFFFGGGHHHJJJKKKLLLMMMNNNPPPQQQRRRTTTUUUVVVWWWXXXYYY',
 '0000000000000D888888888888888B222222222222Z5555555555555S11111111111133333333333366666666666666677777777777799999999999994444ACEFGHJKLMNPQRTUVWXY',
 '00000000000000000D88888888888888888888888B222222222222222222Z55555555555555555S111111111111111111333333333333333333666666666666666666667777777777777777999999999999999999944444ACEFGHJKLMNPQRTUVWXY',
 '000000000000000D8888888888888888888B222222222222222Z5555555555555555S11111111111111333333333333333366666666666666666677777777777777999999999999999994444ACEFGHJKLMNPQRTUVWXY',
 '000000000000000000000000000000000000001111111111111111111112222222222233333334444445555667'] AS array(varchar)) m
FROM (VALUES (0,ARRAY[ARRAY[0,29,54,73,90,102,114,126,137,148,160,171,183,194,200],ARRAY[0,18,38,56,74,88,102,117,129,143,155,171,183,199,211,227],ARRAY[0,19,42,61,80,96,112,130,146,162,176,188,200,215,227],ARRAY[0,145],ARRAY[0,97,195],ARRAY[0,83,172],ARRAY[0,90]],ARRAY[4,56,840,1,1,2,1]),
 (1,ARRAY[ARRAY[0,102,200],ARRAY[0,117,227],ARRAY[0,112,227],ARRAY[0,14,30,43,57,69,81,96,108,121,133,145],ARRAY[0,18,42,61,79,97,115,135,151,170,182,195],ARRAY[0,16,36,52,69,83,99,117,131,148,160,172],ARRAY[0,90]],ARRAY[1,2,4,8,88,968,1])) t(grid,bounds,strides);
-- 第 i 位的字符 c 在宽 t 的格里从 s 起，占 w。
CREATE TABLE etc.signs AS SELECT grid,i,c,s-bounds[i][g] s,w,bounds[i][g+1]-bounds[i][g] t,(g-1)*strides[i] k FROM (
 SELECT *,cardinality(filter(bounds[i],x->x<=s)) g FROM (
  SELECT grid,bounds,strides,i,c,strpos(a,c)-1 s,length(a)-length(replace(a,c)) w
  FROM etc.model,UNNEST(m) WITH ORDINALITY t(a,i),UNNEST(array_distinct(regexp_extract_all(a,'.'))) u(c)));
SET SESSION join_distribution_type='BROADCAST';
SET SESSION join_reordering_strategy='NONE';
-- 每辆车是格内的一个区间：a 是起点，h 是宽度。间隔 d 除以 3*2^30，商记成一元码，余数指出区间。
-- 符号（起点，频数，总数）倒序做 rANS 编码，状态下限是 3*2^50。字节只用 14 到 255，避开分隔符。
CREATE TABLE etc.cells AS
SELECT grid,k,reduce(concat(flatten(transform(sequence(cardinality(a),1,-1),i->
 transform(ARRAY[a[i]-if(i=1,0,a[i-1]+h[a[i-1]])],d0->
  transform(ARRAY[if(d0%3221225472+h[a[i]]/2>3221225472,(d0/3221225472+1)*3221225472,d0)],d->
   ARRAY[ROW(d%3221225472,least(d0+h[a[i]]-d,3221225472-d%3221225472),3221225472),
    ROW(bitwise_left_shift(BIGINT'1',CAST(d/3221225472%40 AS int)),BIGINT'1',bitwise_left_shift(BIGINT'2',CAST(d/3221225472%40 AS int)))]
   ||repeat(ROW(1099511627776,BIGINT'1',2199023255552),CAST(d/3221225472/40 AS int)))[1])[1])),ARRAY[ROW(BIGINT'0',BIGINT'0',BIGINT'1')]),
 ROW(BIGINT'0',X''),
 (s,e)->CASE WHEN s[1]<3377699720527872/e[3]*e[2]*242 THEN ROW(s[1]/e[2]*e[3]+s[1]%e[2]+e[1],s[2])
 WHEN s[1]/242<3377699720527872/e[3]*e[2]*242 THEN ROW(s[1]/242/e[2]*e[3]+s[1]/242%e[2]+e[1],substr(to_big_endian_64(s[1]%242+14),8)||s[2])
 ELSE reduce(ARRAY[1,2,3,4,5,6,7,8],s,
  (r,n)->if(r[1]>0 AND r[1]>=3377699720527872/e[3]*e[2]*242,ROW(r[1]/242,substr(to_big_endian_64(r[1]%242+14),8)||r[2]),r),
  r->if(e[2]=0,r,ROW(r[1]/e[2]*e[3]+r[1]%e[2]+e[1],r[2]))) END,s->s[2]) p
FROM (SELECT grid,k,h,array_sort(map_keys(h)) a FROM (
 SELECT c1.grid,c1.k+c2.k+c3.k+c4.k+c5.k+c6.k k,
 map_agg((((((c1.s*c2.t+c2.s*c1.w)*c3.t+c3.s*c1.w*c2.w)*c4.t+c4.s*c1.w*c2.w*c3.w)*c5.t+c5.s*c1.w*c2.w*c3.w*c4.w)*c6.t+c6.s*c1.w*c2.w*c3.w*c4.w*c5.w)*c7.t+c7.s*c1.w*c2.w*c3.w*c4.w*c5.w*c6.w,
  c1.w*c2.w*c3.w*c4.w*c5.w*c6.w*c7.w) h
 FROM etc.vehicles
 JOIN etc.signs c1 ON c1.i=1 AND c1.c=substr(plate,2,1)
 JOIN etc.signs c2 ON c2.i=2 AND c2.c=substr(plate,3,1) AND c2.grid=c1.grid
 JOIN etc.signs c3 ON c3.i=3 AND c3.c=substr(plate,4,1) AND c3.grid=c1.grid
 JOIN etc.signs c4 ON c4.i=4 AND c4.c=substr(plate,5,1) AND c4.grid=c1.grid
 JOIN etc.signs c5 ON c5.i=5 AND c5.c=substr(plate,6,1) AND c5.grid=c1.grid
 JOIN etc.signs c6 ON c6.i=6 AND c6.c=substr(plate,7,1) AND c6.grid=c1.grid
 JOIN etc.signs c7 ON c7.i=7 AND c7.c=translate(colour,'白黑灰银蓝红棕绿','01234567') AND c7.grid=c1.grid
 WHERE status<>'注销' GROUP BY 1,2));
-- 把字节改当 varchar 读，写成文本时就不转 base64。
ALTER TABLE etc.cells DROP COLUMN p;
ALTER TABLE etc.cells ADD COLUMN p varchar;
SET SESSION hive.compression_codec='NONE';
CREATE TABLE etc.x (k int,p varchar) WITH (format='TEXTFILE',bucketed_by=ARRAY['k'],bucket_count=11760,bucketing_version=1);
PREPARE w0 FROM INSERT INTO etc.x SELECT CAST(k AS int),p FROM etc.cells WHERE grid=0 AND k/1000=?;
CREATE TABLE etc.y (k int,p varchar) WITH (format='TEXTFILE',bucketed_by=ARRAY['k'],bucket_count=10648,bucketing_version=1);
PREPARE w1 FROM INSERT INTO etc.y SELECT CAST(k AS int),p FROM etc.cells WHERE grid=1 AND k/1000=?;
-- 一条语句至多写 1000 个文件。
EXECUTE w0 USING 0;
EXECUTE w0 USING 1;
EXECUTE w0 USING 2;
EXECUTE w0 USING 3;
EXECUTE w0 USING 4;
EXECUTE w0 USING 5;
EXECUTE w0 USING 6;
EXECUTE w0 USING 7;
EXECUTE w0 USING 8;
EXECUTE w0 USING 9;
EXECUTE w0 USING 10;
EXECUTE w0 USING 11;
EXECUTE w1 USING 0;
EXECUTE w1 USING 1;
EXECUTE w1 USING 2;
EXECUTE w1 USING 3;
EXECUTE w1 USING 4;
EXECUTE w1 USING 5;
EXECUTE w1 USING 6;
EXECUTE w1 USING 7;
EXECUTE w1 USING 8;
EXECUTE w1 USING 9;
EXECUTE w1 USING 10;
DROP TABLE etc.cells;
DROP TABLE etc.signs;
-- 原表排序后重新压缩，腾出约 2.8 MB，网格才放得下。
SET SESSION hive.compression_codec='GZIP';
SET SESSION task_max_writer_count=1;
CREATE TABLE etc.v WITH (format='PARQUET') AS SELECT plate,colour,status FROM (
 SELECT *,row_number() OVER (ORDER BY from_base(substr(plate,5)||substr(plate,2,3),36)) n FROM etc.vehicles) WHERE n>0;
DROP TABLE etc.vehicles;
ALTER TABLE etc.v RENAME TO etc.vehicles;

-- @workload
DELETE FROM etc.candidates;
INSERT INTO etc.candidates
-- 格号在规划时就是常量。b 是首格；没认出的位，细分的按步长 u 走 n 步，粗分的步长是 v 和 w。
WITH q0 AS (SELECT grid,k,p,bk,'${pattern}' z,if(length(replace(substr('${pattern}',2,3),'?'))>=2,0,1) wanted
 FROM (SELECT 0 grid,k,p,"$bucket" bk FROM etc.x UNION ALL SELECT 1,k,p,"$bucket" FROM etc.y)),
q1 AS (SELECT grid,k,p,bk,wanted,if(wanted=0,4*from_base(translate(substr(z,2,1),'?BASELTJPGNCFDWKURQHMV','001234566778899aabbccd'),36)
 +56*from_base(translate(substr(z,3,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00011223345678999aaaabbbccccdddeeee'),36)
 +840*from_base(translate(substr(z,4,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','000112233456789999aaaabbbbcccccdddd'),36)
 +from_base(translate(substr(z,6,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00000000001111111111111111111111111'),36)
 +2*from_base(translate(substr(z,7,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00000000001111111111111111111111111'),36),
 from_base(translate(substr(z,2,1),'?BASELTJPGNCFDWKURQHMV','0000001111111111111111'),36)
 +2*from_base(translate(substr(z,3,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00000000000011111111111111111111111'),36)
 +4*from_base(translate(substr(z,4,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00000000000111111111111111111111111'),36)
 +8*from_base(translate(substr(z,5,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00011223345678999999999aaaaaaaaaaaa'),36)
 +88*from_base(translate(substr(z,6,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','0001122334567899999999aaaaaaaaaaaaa'),36)
 +968*from_base(translate(substr(z,7,1),'?0D8B2Z5S136794ACEFGHJKLMNPQRTUVWXY','00011223345678999999999aaaaaaaaaaaa'),36)) b,
 if(wanted=0,CASE WHEN substr(z,2,1)='?' THEN 4 WHEN substr(z,3,1)='?' THEN 56 WHEN substr(z,4,1)='?' THEN 840 ELSE 0 END,
  CASE WHEN substr(z,5,1)='?' THEN 8 WHEN substr(z,6,1)='?' THEN 88 WHEN substr(z,7,1)='?' THEN 968 ELSE 4 END) u,
 if(wanted=0,if(substr(z,3,1)='?',14,13),if(substr(z,2,3)='???',1,10)) n,
 if(wanted=0,if(substr(z,6,1)='?',1,0),if(substr(z,2,1)='?',1,2)) v,
 if(wanted=0,if(substr(z,7,1)='?',2,0),if(substr(z,2,1)='?' AND substr(z,3,1)='?',2,4)) w FROM q0),
q2 AS (SELECT *,b+v b1,b+w b2,b+v+w b3 FROM q1),
f AS (SELECT grid,k,to_utf8(p) p FROM q2 WHERE grid=wanted AND bk IN (
 b+least(0,n)*u,b+least(1,n)*u,b+least(2,n)*u,b+least(3,n)*u,b+least(4,n)*u,b+least(5,n)*u,b+least(6,n)*u,b+least(7,n)*u,b+least(8,n)*u,b+least(9,n)*u,b+least(10,n)*u,b+least(11,n)*u,b+least(12,n)*u,b+least(13,n)*u,b+least(14,n)*u,
 b1+least(0,n)*u,b1+least(1,n)*u,b1+least(2,n)*u,b1+least(3,n)*u,b1+least(4,n)*u,b1+least(5,n)*u,b1+least(6,n)*u,b1+least(7,n)*u,b1+least(8,n)*u,b1+least(9,n)*u,b1+least(10,n)*u,b1+least(11,n)*u,b1+least(12,n)*u,b1+least(13,n)*u,b1+least(14,n)*u,
 b2+least(0,n)*u,b2+least(1,n)*u,b2+least(2,n)*u,b2+least(3,n)*u,b2+least(4,n)*u,b2+least(5,n)*u,b2+least(6,n)*u,b2+least(7,n)*u,b2+least(8,n)*u,b2+least(9,n)*u,b2+least(10,n)*u,b2+least(11,n)*u,b2+least(12,n)*u,b2+least(13,n)*u,b2+least(14,n)*u,
 b3+least(0,n)*u,b3+least(1,n)*u,b3+least(2,n)*u,b3+least(3,n)*u,b3+least(4,n)*u,b3+least(5,n)*u,b3+least(6,n)*u,b3+least(7,n)*u,b3+least(8,n)*u,b3+least(9,n)*u,b3+least(10,n)*u,b3+least(11,n)*u,b3+least(12,n)*u,b3+least(13,n)*u,b3+least(14,n)*u)),
-- y 是各字节，o 和 t 是本格在各位上的起点和宽度。
g AS (SELECT m,transform(sequence(1,length(p)),i->from_big_endian_32(X'000000'||substr(p,i,1))-14) y,
 zip_with(bounds,strides,(b,s)->CAST(b[k/s%(cardinality(b)-1)+1] AS bigint)) o,
 zip_with(bounds,strides,(b,s)->CAST(b[k/s%(cardinality(b)-1)+2]-b[k/s%(cardinality(b)-1)+1] AS bigint)) t
 FROM f JOIN etc.model USING (grid)),
-- 解码。s 依次是：rANS 状态、已读字节数、位置、下一个是区间（1）还是商（0）、输出。
d AS (SELECT reduce(sequence(1,least(8*cardinality(y)+20,10000)),ROW(BIGINT'0',0,BIGINT'0',0,CAST('' AS varchar)),
 (s,n)->reduce(ARRAY[1,2,3,4,5,6,7,8],ROW(s[1],s[2]),
  (r,n1)->if(r[1]<3377699720527872 AND r[2]<cardinality(y),ROW(r[1]*242+y[r[2]+1],r[2]+1),r),
  r->CASE WHEN s[4]=1 THEN reduce(ARRAY[1,2,3,4,5,6,7],ROW(BIGINT'0',t[1]*t[2]*t[3]*t[4]*t[5]*t[6]*t[7],s[5]),
    (c,i)->transform(ARRAY[substr(m[i],o[i]+1+(s[3]+r[1]%3221225472-c[1])/(c[2]/t[i]),1)],h->
     ROW(c[1]+(strpos(m[i],h)-1-o[i])*(c[2]/t[i]),c[2]/t[i]*(length(m[i])-length(replace(m[i],h))),c[3]||h))[1],
    c->ROW((least(c[1]+c[2]-s[3],3221225472)-greatest(c[1]-s[3],0))*(r[1]/3221225472)+r[1]%3221225472-greatest(c[1]-s[3],0),r[2],c[1]+c[2],0,c[3]))
   WHEN r[1]=0 THEN ROW(r[1],r[2],s[3],0,s[5])
   ELSE transform(ARRAY[bit_count(bitwise_and(r[1],-r[1])-1,64)],q->
    ROW(bitwise_right_shift(r[1],CAST(q+1 AS int)),r[2],s[3]+q*3221225472,if(q=40,0,1),s[5]))[1] END),s->s[5]) a FROM g)
SELECT '粤'||substr(r,1,6),translate(substr(r,7),'01234567','白黑灰银蓝红棕绿')
FROM d,UNNEST(regexp_extract_all(a,'.{7}')) e(r)
WHERE substr(r,1,1)||translate(substr(r,2,5),'DBZS','0825')
 LIKE replace(substr('${pattern}',2,1)||translate(substr('${pattern}',3),'DBZS','0825'),'?','_');
