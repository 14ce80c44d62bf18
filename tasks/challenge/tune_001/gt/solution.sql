-- The events that count are packed bit by bit into whole pages of pack, in order of time.
-- Stream 0 has a slot for each user, day and platform, with the last time and the number of events.
-- Stream n has the events of type n, each as its slot and the seconds before that slot's last event.
-- Most of the remaining cost is in the catalogues, so page is stored parsed and calls few distinct functions.
SET work_mem='256MB';
SET default_toast_compression=lz4;
CREATE TABLE pack(b "bit");
ALTER TABLE pack ALTER b SET STORAGE PLAIN;
DO $do$
DECLARE dir text; tids text; n int; types text; plats text;
BEGIN
-- e has the events that count, s the slots, and v each type's events by slot.
WITH e AS MATERIALIZED (
  SELECT event_type_id::int ty, date_part('epoch',occurred_at-'2024-01-01')::int t,
    user_id*12+(array_position('{free,pro,team,enterprise}',plan)-1)*3+platform_id-1 x
  FROM events JOIN users USING(user_id) JOIN event_types USING(event_type_id) WHERE NOT is_internal AND NOT is_passive),
s AS MATERIALIZED (SELECT x,d,l,c,(row_number() OVER w)::int i,lag(l,1,0) OVER w p
  FROM (SELECT x,t/86400 d,max(t) l,count(*)::int-1 c FROM e GROUP BY 1,2) q WINDOW w AS (ORDER BY l,x)),
v AS (SELECT ty,d,i,o,row_number() OVER w r,lag(i,1,0) OVER w p,lag(o,1,0) OVER w po
  FROM (SELECT DISTINCT ty,d,i,l-t o FROM e JOIN s ON s.x=e.x AND s.d=e.t/86400) q WINDOW w AS (PARTITION BY ty
    ORDER BY i,o)),
-- A number is written as a size class in unary, and then as its offset within that class.
c AS (SELECT 0 ty,d,i::bigint r,p,i,CASE WHEN g BETWEEN 0 AND 63 THEN '1'||(g-0)::bit(6)::text
  WHEN g BETWEEN 64 AND 127 THEN '01'||(g-64)::bit(6)::text WHEN g BETWEEN 128 AND 191 THEN
  '001'||(g-128)::bit(6)::text WHEN g BETWEEN 192 AND 319 THEN '0001'||(g-192)::bit(7)::text
  WHEN g BETWEEN 320 AND 575 THEN '00001'||(g-320)::bit(8)::text
  WHEN g BETWEEN 576 AND 1087 THEN '000001'||(g-576)::bit(9)::text
  WHEN g BETWEEN 1088 AND 16778303 THEN '0000001'||(g-1088)::bit(24)::text END||CASE
  WHEN c BETWEEN 0 AND 3 THEN '1'||(c-0)::bit(2)::text WHEN c BETWEEN 4 AND 5 THEN '01'||(c-4)::bit(1)::text
  WHEN c BETWEEN 6 AND 7 THEN '001'||(c-6)::bit(1)::text WHEN c BETWEEN 8 AND 11 THEN '0001'||(c-8)::bit(2)::text
  WHEN c BETWEEN 12 AND 15 THEN '00001'||(c-12)::bit(2)::text WHEN c BETWEEN 16 AND 31 THEN
  '000001'||(c-16)::bit(4)::text WHEN c BETWEEN 32 AND 1048607 THEN '0000001'||(c-32)::bit(20)::text
  END||x::bit(19)::text b FROM (SELECT *,l-p g FROM s) q
  UNION ALL SELECT ty,d,r,p,po,CASE WHEN g BETWEEN 0 AND 1 THEN '1'||(g-0)::bit(1)::text
    WHEN g BETWEEN 2 AND 3 THEN '01'||(g-2)::bit(1)::text WHEN g BETWEEN 4 AND 5 THEN '001'||(g-4)::bit(1)::text
    WHEN g BETWEEN 6 AND 7 THEN '0001'||(g-6)::bit(1)::text WHEN g BETWEEN 8 AND 11 THEN '00001'||(g-8)::bit(2)::text
    WHEN g BETWEEN 12 AND 27 THEN '000001'||(g-12)::bit(4)::text
    WHEN g BETWEEN 28 AND 1048603 THEN '0000001'||(g-28)::bit(20)::text END||CASE WHEN od BETWEEN 0 AND 0 THEN '1'
    WHEN od BETWEEN 1 AND 512 THEN '01'||(od-1)::bit(9)::text WHEN od BETWEEN 513 AND 1536 THEN
    '001'||(od-513)::bit(10)::text WHEN od BETWEEN 1537 AND 2560 THEN '0001'||(od-1537)::bit(10)::text
    WHEN od BETWEEN 2561 AND 4608 THEN '00001'||(od-2561)::bit(11)::text
    WHEN od BETWEEN 4609 AND 8704 THEN '000001'||(od-4609)::bit(12)::text
    WHEN od BETWEEN 8705 AND 139776 THEN '0000001'||(od-8705)::bit(17)::text END FROM (SELECT *,i-p g,o-CASE
    WHEN i=p THEN po ELSE 0 END od FROM v) q),
-- Each row of pack fills a page, and starts with the values that its differences go on from.
g AS MATERIALIZED (SELECT ty,min(d) lo,max(d) hi,row_number() OVER (ORDER BY ty,pg) k,
  min(p)::bit(24)::text||(array_agg(i ORDER BY r))[1]::bit(20)::text||string_agg(b,'' ORDER BY r) b
  FROM (SELECT *,sum(length(b)) OVER (PARTITION BY ty ORDER BY r ROWS UNBOUNDED PRECEDING)/64880 pg FROM c) q
    GROUP BY ty,pg),
ins AS (INSERT INTO pack SELECT b::"bit" FROM g ORDER BY k RETURNING ctid t,md5(b::text) h)
SELECT string_agg(ty::bit(8)::text||lo::bit(8)::text||hi::bit(8)::text,'' ORDER BY k),array_agg(t
  ORDER BY k)::text,count(*)
INTO dir,tids,n FROM g JOIN ins ON h=md5(b);
SELECT string_agg(format('WHEN texteq(nm,%L) THEN %s',name,event_type_id),' ') INTO types FROM event_types
  WHERE NOT is_passive;
SELECT string_agg(format('(%s,%L,%L)',(k-1)*3+platform_id-1,p,name),',') INTO plats
FROM platforms,unnest('{free,pro,team,enterprise}'::text[]) WITH ORDINALITY u(p,k);

-- The directory of pages, the types and the platforms become constants of the function.
EXECUTE format($f$
CREATE FUNCTION page(da date,db date,s1 text,s2 text,s3 text,win int,watch int[]) RETURNS void BEGIN ATOMIC
DELETE FROM reach; DELETE FROM funnel; DELETE FROM quiet_users;
WITH RECURSIVE num(i) AS (SELECT 0 UNION ALL SELECT int4pl(i,1) FROM num WHERE int4lt(i,999)),
per AS MATERIALIZED (SELECT date_mi(da,'2024-01-02') lo,date_mi(db,'2023-12-31') hi),
-- The pages that overlap the period. k is 0 for the slots, and 3, 2 and 1 for steps 1, 2 and 3.
pg AS MATERIALIZED (
  SELECT k,(SELECT b FROM pack WHERE ctid=(%2$L::tid[])[int4pl(i,1)]) b
  FROM per,(SELECT k,CASE %4$s ELSE 0 END ty FROM (VALUES (0,''),(3,s1),(2,s2),(1,s3)) v(k,nm)) s,
    (SELECT i,int4(pg_catalog.substring(%1$L::"bit",int4pl(int4mul(i,24),1),24)) e FROM num WHERE int4lt(i,%3$s)) d
  WHERE int4eq(int4div(e,65536),ty) AND int4lt(int4pl(int4div(e,256),int4mul(ty,-256)),hi) AND
    int4lt(lo,int4pl(e,int4mul(int4div(e,256),-256))) AND (int4eq(k,0) OR int4lt(0,ty))),
-- The decoder: p is the place in the page, and f the field that comes next.
rec AS MATERIALIZED (SELECT k,a,w,v FROM pg,LATERAL (
  WITH RECURSIVE r(p,f,a,w,v) AS (
    SELECT 45,CASE WHEN int4eq(k,0) THEN 0 ELSE 24 END,int4(pg_catalog.substring(b,1,24)),0,
      int4(pg_catalog.substring(b,25,20))
    UNION ALL
    SELECT int4pl(int4pl(p,z),
      ('{6,6,6,7,8,9,24,0,2,1,1,2,2,4,20,19,0,0,0,0,0,0,0,0,1,1,1,1,2,4,20,0,0,9,10,10,11,12,17}'::int[])[int4pl(f,z)]),
      CASE WHEN int4eq(f,16) THEN 0 WHEN int4eq(f,32) THEN 24 ELSE int4pl(f,8) END,
      CASE WHEN int4eq(f,0) OR int4eq(f,24) THEN int4pl(a,y) ELSE a END,v,CASE
        WHEN int4eq(f,32) AND int4eq(v,0) THEN int4pl(y,w) ELSE y END
    FROM (SELECT *,int4pl(('{0,64,128,192,320,576,1088,0,0,4,6,8,12,16,32,0,0,0,0,0,0,0,0,0,0,2,4,6,8,12,28,0,0,1,513,1537,2561,4609,8705}'::int[])[int4pl(f,
      z)],int4(pg_catalog.substring(b,int4pl(p,z),
      ('{6,6,6,7,8,9,24,0,2,1,1,2,2,4,20,19,0,0,0,0,0,0,0,0,1,1,1,1,2,4,20,0,0,9,10,10,11,12,17}'::int[])[int4pl(f,
      z)]))) y FROM
      (SELECT *,CASE WHEN int4eq(f,16) THEN 0 ELSE pg_catalog.position(pg_catalog.substring(b,p,8),B'1') END z
        FROM r) q) q
    WHERE int4eq(f,16) OR int4lt(0,z))
  SELECT * FROM r WHERE int4lt(45,p) AND (int4eq(f,0) OR int4eq(f,24))) r),
slot AS MATERIALIZED (SELECT a t,w c,int4div(v,12) u,int4pl(v,int4mul(int4div(v,12),-12)) pp,
  int4lt(lo,int4div(a,86400)) AND int4lt(int4div(a,86400),hi) ok FROM per,rec WHERE int4eq(k,0)),
ev AS MATERIALIZED (SELECT ((SELECT ARRAY(SELECT u FROM slot)))[j] u,int4pl(int4mul(int4pl(((SELECT ARRAY(SELECT t
  FROM slot)))[j],int4mul(v,-1)),4),k) t
  FROM (SELECT k,v,int4pl(a,(SELECT (ARRAY(SELECT int4pl(1,int4mul(int4(pg_catalog.substring(b,25,20)),-1)) FROM pg
    WHERE int4eq(k,0)))[1])) j FROM rec WHERE int4lt(0,k)) q
  WHERE int4eq(1,(SELECT ARRAY(SELECT CASE WHEN ok THEN 1 ELSE 0 END FROM slot))[j]) ORDER BY 1,2),
-- One pass over the steps, by user and time. Within a second, a later step comes first and so does not count.
run(i,u,t1,t2,lv,c1,c2,c3) AS (
  SELECT 1,0,0,0,0,0,0,0
  UNION ALL
  SELECT int4pl(i,1),nu,CASE WHEN int4eq(k,3) THEN int4pl(int4pl(t,int4mul(win,60)),1) ELSE t1 END,CASE
    WHEN int4eq(k,2) THEN t1 ELSE t2 END,int4pl(lv,up),
    int4pl(c1,int4mul(up,int4div(k,3))),CASE WHEN int4eq(k,2) THEN int4pl(c2,up) ELSE c2 END,CASE
      WHEN int4eq(k,1) THEN int4pl(c3,up) ELSE c3 END
  FROM (SELECT *,CASE WHEN int4eq(int4pl(lv,k),3) AND (int4eq(k,3) OR int4lt(t,CASE
    WHEN int4eq(k,2) THEN t1 ELSE t2 END)) THEN 1 ELSE 0 END up
    FROM (SELECT i,nu,c1,c2,c3,int4div(x,4) t,int4pl(x,int4mul(int4div(x,4),-4)) k,CASE
      WHEN int4eq(u,nu) THEN t1 ELSE 0 END t1,CASE WHEN int4eq(u,nu) THEN t2 ELSE 0 END t2,CASE
      WHEN int4eq(u,nu) THEN lv ELSE 0 END lv
      FROM (SELECT *,(SELECT ARRAY(SELECT u FROM ev))[i] nu,(SELECT ARRAY(SELECT t FROM ev))[i] x FROM run) q
        WHERE int4lt(0,nu)) q) q),
ws AS MATERIALIZED (SELECT u,t,c FROM slot,(SELECT DISTINCT watch[i] w FROM num) w WHERE ok AND int4eq(u,w)),
i1 AS (INSERT INTO reach SELECT p,f,n FROM (SELECT p,f,cardinality(ARRAY(SELECT DISTINCT u FROM slot
  WHERE ok AND int4eq(pp,k))) n FROM (VALUES %5$s) v(k,p,f) OFFSET '0') q WHERE int4lt(0,n)),
i2 AS (INSERT INTO funnel SELECT k,n FROM (SELECT * FROM run WHERE int4lt((SELECT cardinality(ARRAY(SELECT u
  FROM ev))),i)) q,LATERAL (VALUES (1,c1),(2,c2),(3,c3)) v(k,n))
INSERT INTO quiet_users
SELECT u,timestamp_pl_interval('2024-01-01',interval_mul('1 s',t)),
  cardinality(ARRAY(WITH RECURSIVE r(c) AS (SELECT c FROM ws WHERE int4eq(u,q.u) UNION ALL SELECT int4pl(c,-1) FROM r
    WHERE int4lt(0,c)) SELECT c FROM r)),
  cardinality(ARRAY(SELECT DISTINCT int4div(t,86400) FROM ws WHERE int4eq(u,q.u)))
FROM (SELECT DISTINCT t,u FROM ws a WHERE NOT EXISTS (SELECT FROM ws WHERE int4eq(u,a.u) AND int4lt(a.t,t))
  ORDER BY t,u LIMIT '5') q;
END $f$,dir,tids,n,types,plats);
END $do$;

-- Rewriting the tables gives back their spare pages.
VACUUM FULL pack;
VACUUM FULL users;
VACUUM FULL events;
-- With known row counts, the planner need not look up the widths of columns.
INSERT INTO reach VALUES (NULL,NULL,NULL); INSERT INTO funnel VALUES (NULL,NULL);
  INSERT INTO quiet_users VALUES (NULL,NULL,NULL,NULL);
ANALYZE reach,funnel,quiet_users;

-- @workload
SET work_mem='256MB';
SET enable_seqscan=off;
SET enable_hashagg=off;
SET enable_memoize=off;
SELECT page('${from_day}','${to_day}','${step_1}','${step_2}','${step_3}',${window_minutes},'{${watchlist}}');
