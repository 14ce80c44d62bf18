-- The events that count are packed bit by bit into blocks, which lie end to end on the pages of pack.
--   0 to 89     for each two days, who was active on which day and platform. A user's day is called a slot.
--   90 to 899   for each type and two days, its events: the slot, and a time within the user's visit.
--   900         each user's plan.
--   901 on      by user, a page each: every slot's number of events and last time. Only the quietest users need it.
SET work_mem='256MB';
SET temp_buffers='256MB';
CREATE TEMP TABLE ty AS SELECT event_type_id,name,(rank() OVER (ORDER BY event_type_id))::int k FROM event_types
  WHERE NOT is_passive;
-- A visit is a user's day, together with the next if at most 240 minutes part them. t0 is its first second.
CREATE TEMP TABLE e AS
SELECT user_id u,k,platform_id-1 pf,date_part('epoch',occurred_at-'2024-01-01')::int t
FROM events JOIN users USING (user_id) JOIN ty USING (event_type_id) WHERE NOT is_internal;
CREATE TEMP TABLE slot AS
SELECT *,max(CASE WHEN linked IS NOT TRUE THEN lo END) OVER (PARTITION BY u ORDER BY d) t0,
  (row_number() OVER (PARTITION BY d/2 ORDER BY d,u))::int i
FROM (SELECT u,t/86400 d,min(t) lo,max(t) hi,count(*)::int n,bit_or(1<<pf) pfs,
  min(t)-lag(max(t)) OVER (PARTITION BY u ORDER BY t/86400)<=14400 linked FROM e GROUP BY 1,2) q;
ANALYZE e,slot;

-- A number is written as a size class in unary, and then as its offset within that class. The last class needs no end.
CREATE TEMP TABLE class AS
SELECT f,w,(sum(1<<w) OVER (PARTITION BY f ORDER BY z)-(1<<w))::int lo,
  repeat('0',z::int-1)||CASE WHEN z<cardinality(ws) THEN '1' ELSE '' END prefix
FROM (VALUES (1,'{6,6,6,6,7,7,8,9,23}'::int[]),(2,'{0,0,0,0}'),(3,'{1,0,1,1,1,2,3,17}'),(4,'{0,3,4,5,6,10,18}'),
  (5,'{1,0,0,0,1,2,6}'),(6,'{2,1,1,2,2,4,20}'),(7,'{17}')) v(f,ws),unnest(ws) WITH ORDINALITY q(w,z);
DO $$ DECLARE r record;
BEGIN
 FOR r IN SELECT f,string_agg(format('WHEN $1<%s THEN %L||right(($1-%s)::bit(24)::text,%s)',lo+(1<<w),prefix,lo,w),' '
   ORDER BY lo) b FROM class GROUP BY f LOOP
  EXECUTE format('CREATE FUNCTION pg_temp.c%s(int) RETURNS text LANGUAGE sql AS %L',r.f,'SELECT CASE '||r.b||' END');
 END LOOP;
END $$;

-- Day, user and platform make one key, written as a difference. A repeated key says that the day before's visit goes on.
CREATE TEMP TABLE block AS
SELECT id,0 k0,string_agg(pg_temp.c1(g),'' ORDER BY x,g DESC) b FROM (
 SELECT id,x,x-lag(x,1,0) OVER (PARTITION BY id ORDER BY x) g FROM (
  SELECT d/2 id,d%2*120000+u*3-2+p%3 x FROM slot,generate_series(0,5) p
  WHERE pfs&(1<<p%3)>0 AND (p<3 OR linked)) q) q GROUP BY id;
-- Windows are whole minutes, so the seconds only have to keep their order. In the order of seconds, r goes up at each
-- event that is later than the one before. The time 60*m+r then gives every funnel the same answer as the true time.
INSERT INTO block
SELECT id,0,string_agg(pg_temp.c3(g)||pg_temp.c4(dm)||pg_temp.c5(r),'' ORDER BY i,m,r) FROM (
 SELECT *,i-lag(i,1,0) OVER w g,m-CASE WHEN i=lag(i) OVER w THEN lag(m) OVER w ELSE 0 END dm FROM (
  SELECT DISTINCT id,i,o/60 m,(count(*) FILTER (WHERE up) OVER (PARTITION BY v ORDER BY x))::int r FROM (
   SELECT *,o>lag(o) OVER (PARTITION BY v ORDER BY x) up FROM (
    SELECT k*90+d/2 id,i,t-t0 o,e.u::int8*16777216+t0 v,(t-t0)%60*16777216-(t-t0) x
    FROM e JOIN slot s ON s.u=e.u AND d=t/86400) q) q) q
 WINDOW w AS (PARTITION BY id ORDER BY i,m,r)) q GROUP BY id;
INSERT INTO block
SELECT 900,0,string_agg(pg_temp.c2(p),'' ORDER BY u) FROM (
 SELECT u,coalesce(array_position('{free,pro,team,enterprise}',plan)-1,0) p FROM generate_series(1,40000) u
 LEFT JOIN users ON user_id=u AND user_id IN (SELECT slot.u FROM slot) ORDER BY u) q;
-- Here user and day make the key, and k0 is the last key before the block.
INSERT INTO block
SELECT 900+rank() OVER (ORDER BY g),min(px),string_agg(b,'' ORDER BY x) FROM (
 SELECT *,sum(length(b)) OVER (ORDER BY u)/62000 g FROM (
  SELECT u,x,px,pg_temp.c1(x-px)||pg_temp.c6(n-1)||pg_temp.c7(hi%86400) b FROM (
   SELECT *,u*180+d x,lag(u*180+d,1,0) OVER (ORDER BY u,d) px FROM slot) q) q) q GROUP BY g;

-- The first row of pack is its directory: where each block starts (from a[0]), k0 (down from a[-1]), the address of each
-- page, and the number of each type, platform and day, as nested keys, which can be tested without a function.
-- A block ends with a one, and then zeros to fill a number.
CREATE TABLE pack(a int[] STORAGE PLAIN,d tid[] STORAGE MAIN,nm jsonb STORAGE MAIN);
DO $$ DECLARE r record; dir int[]; w int[]; n int:=0; s varbit;
BEGIN
 FOR r IN SELECT id,k0,coalesce(b,'') b FROM generate_series(0,(SELECT max(id) FROM block)) id LEFT JOIN block USING (id)
   ORDER BY id LOOP
  dir[r.id]:=n; s:=(r.b||'1'||repeat('0',31))::varbit;
  IF r.id>900 THEN dir[900-r.id]:=r.k0; END IF;
  FOR i IN 1..length(s)-31 BY 32 LOOP w[n]:=substring(s,i,32)::bit(32)::int; n:=n+1; END LOOP;
  WHILE r.id>898 AND n%2028>0 LOOP w[n]:=0; n:=n+1; END LOOP;
 END LOOP;
 dir[r.id+1]:=n;
 INSERT INTO pack SELECT dir,ARRAY(SELECT format('(%s,1)',p)::tid FROM generate_series(1,n/2028) p),
  jsonb_build_array((SELECT jsonb_object_agg(name,jsonb_build_object(k,true)) FROM ty),
   (SELECT jsonb_object_agg(name,jsonb_build_object(platform_id,true)) FROM platforms),
   (SELECT jsonb_object_agg(date '2024-01-01'+d,jsonb_build_object(d,true)) FROM generate_series(0,179) d));
 FOR i IN 0..n-1 BY 2028 LOOP INSERT INTO pack VALUES (w[i:i+2027]); END LOOP;
END $$;
DROP TABLE ty,e,slot,class,block;

-- A DELETE from an unlogged table need not look for publications, nor the planner for widths if it knows the row count.
ALTER TABLE reach SET UNLOGGED; ALTER TABLE funnel SET UNLOGGED; ALTER TABLE quiet_users SET UNLOGGED;
INSERT INTO reach VALUES (NULL); INSERT INTO funnel VALUES (NULL); INSERT INTO quiet_users VALUES (NULL);
ANALYZE reach,funnel,quiet_users;
DELETE FROM reach; DELETE FROM funnel; DELETE FROM quiet_users;
-- Rewriting the tables gives back their spare pages.
VACUUM FULL pack,users,events;
-- The first look-up after a rewrite steps over dead rows of the catalogues, and marks them.
SELECT FROM pack,reach,funnel,quiet_users LIMIT 0;

-- @workload
-- Most of the cost is in the catalogues, for each distinct function and type. So all arithmetic is - and <,
-- and the integers take their type from the counter o of a loop that runs once, which saves looking up its name.
SET enable_seqscan=off;
SET plan_cache_mode=force_generic_plan;
DO $$ BEGIN FOR o IN 1..1 LOOP DECLARE
 wd o%TYPE[]; watch o%TYPE[];
 r record; dir o%TYPE[]; pw o%TYPE[]; base o%TYPE[]; after o%TYPE[]; secs o%TYPE[]; todo o%TYPE[]; got o%TYPE[];
 words o%TYPE[];
 a o%TYPE[]; bits o%TYPE[]; val o%TYPE[]; usr o%TYPE[]; cell o%TYPE[]; seen o%TYPE[]; cnt o%TYPE[]; slot0 o%TYPE[];
 su o%TYPE[]; sv o%TYPE[];
 lastday o%TYPE[]; days o%TYPE[]; visit o%TYPE[]; head o%TYPE[]; prev o%TYPE[]; nx o%TYPE[]; nt o%TYPE[]; n1 o%TYPE[];
 done o%TYPE[];
 cand o%TYPE[]; key0 o%TYPE[]; evs o%TYPE[]; tod o%TYPE[]; stream o%TYPE[]; want o%TYPE[];
 d0 o%TYPE; d1 o%TYPE; j0 o%TYPE; j1 o%TYPE; win o%TYPE; ns o%TYPE:=0; nn o%TYPE:=0; nc o%TYPE:=0; f0 o%TYPE; f1 o%TYPE;
 blk o%TYPE; day o%TYPE; n o%TYPE; p o%TYPE; f o%TYPE; c o%TYPE; e o%TYPE; k o%TYPE; u o%TYPE; s o%TYPE; t o%TYPE;
 x o%TYPE; y o%TYPE; z o%TYPE;
BEGIN
 -- The size classes of the fields, each list closed by -1. A record's fields are next to one another.
 wd:='{6,6,6,6,7,7,8,9,23,-1,2,1,1,2,2,4,20,-1,17,-1,0,0,0,0,-1,
  1,0,1,1,1,2,3,17,-1,0,3,4,5,6,10,18,-1,1,0,0,0,1,2,6,-1}';
 watch:='{${watchlist}}';
 DELETE FROM public.reach; DELETE FROM public.funnel; DELETE FROM public.quiet_users;
 SELECT b.a,d,nm,timestamp_pl_interval('2024-01-01','0') ts INTO r FROM public.pack b
  WHERE ctid>='(0,1)' AND '(0,1)'>=ctid;
 dir:=r.a; x:=0;
 FOR i IN 1..9 LOOP
  x:=int4mi(x,-90);
  IF r.nm[0]['${step_1}'][i] IS NOT NULL THEN stream[3]:=x; END IF;
  IF r.nm[0]['${step_2}'][i] IS NOT NULL THEN stream[4]:=x; END IF;
  IF r.nm[0]['${step_3}'][i] IS NOT NULL THEN stream[5]:=x; END IF;
 END LOOP;
 stream[2]:=0; day:=0;
 FOR j IN 0..89 LOOP FOR i IN 0..1 LOOP
  IF r.nm[2]['${from_day}'][day] IS NOT NULL THEN d0:=day; j0:=j; END IF;
  IF r.nm[2]['${to_day}'][day] IS NOT NULL THEN d1:=day; j1:=j; END IF;
  day:=int4mi(day,-1);
 END LOOP; END LOOP;
 -- Tables stand in for multiplication: minus the powers of two, the start of each class, and the seconds in minutes.
 x:=-1; FOR i IN 0..30 LOOP pw[i]:=x; x:=int4mi(x,int4mi(0,x)); END LOOP;
 x:=0; y:=1;
 FOR i IN 1..50 LOOP
  IF int4lt(wd[i],0) THEN x:=0; after[y]:=int4mi(i,-1); y:=after[y]; ELSE base[i]:=x; x:=int4mi(x,pw[wd[i]]); END IF;
 END LOOP;
 x:=0; FOR i IN 0..259200 LOOP secs[i]:=x; x:=int4mi(x,-60); END LOOP;
 win:=secs[${window_minutes}];

 -- The phases read the plans (1), the slots (2), the three steps (3 to 5) and the quietest users (6).
 FOR phase IN 1..6 LOOP
  todo:='{}'; prev:=head; head:=NULL; done:=NULL; c:=0;
  IF int4lt(phase,2) THEN todo:='{900}'; f0:=21; f1:=21;
  ELSIF int4lt(phase,6) THEN
   IF int4lt(phase,3) THEN f0:=1; f1:=1; ELSE f0:=26; f1:=43; END IF;
   FOR j IN j0..j1 LOOP todo[j]:=int4mi(j,int4mi(0,stream[phase])); END LOOP;
  ELSE
   -- The candidates are those whose last day is no later than the fifth earliest.
   f0:=1; f1:=19;
   FOR d IN d0..d1 LOOP
    FOREACH u IN ARRAY watch LOOP
     CONTINUE WHEN lastday[u] IS NULL OR int4lt(d,lastday[u]) OR done[u] IS NOT NULL;
     done[u]:=1; nc:=int4mi(nc,-1); cand[nc]:=u; evs[nc]:=0; x:=0; y:=-1;
     FOR i IN 1..180 LOOP x:=int4mi(x,u); END LOOP;
     x:=int4mi(0,x); key0[nc]:=x;
     WHILE int4lt(dir[int4mi(y,1)],x) LOOP y:=int4mi(y,1); END LOOP;
     blk:=int4mi(900,y);
     IF want[blk] IS NULL THEN want[blk]:=1; c:=int4mi(c,-1); todo[c]:=blk; END IF;
    END LOOP;
    EXIT WHEN int4lt(4,nc);
   END LOOP;
  END IF;

  FOREACH blk IN ARRAY todo LOOP
   -- Read the block's pages, if they are new, and spread it out in bits, where a zero is null.
   x:=dir[blk]; y:=int4mi(dir[int4mi(blk,-1)],1); p:=0;
   FOR i IN 0..y BY 2028 LOOP
    p:=int4mi(p,-1);
    CONTINUE WHEN int4lt(int4mi(i,-2027),x) OR got[p] IS NOT NULL;
    SELECT b.a INTO a FROM public.pack b WHERE ctid>=r.d[p] AND r.d[p]>=ctid; got[p]:=1; k:=i;
    FOREACH e IN ARRAY a LOOP words[k]:=e; k:=int4mi(k,-1); END LOOP;
   END LOOP;
   bits:=NULL; p:=0;
   FOR i IN x..y LOOP
    e:=words[i];
    IF int4lt(e,0) THEN bits[p]:=1; n:=p; e:=int4mi(e,-2147483648); END IF;
    e:=int4mi(0,e); p:=int4mi(p,-31);
    FOR b IN REVERSE 30..0 LOOP
     IF NOT int4lt(pw[b],e) THEN e:=int4mi(e,pw[b]); n:=int4mi(p,b); bits[n]:=1; END IF;
    END LOOP;
    p:=int4mi(p,-1);
   END LOOP;
   -- Decode the fields from f0 to f1, over and over, into val.
   p:=0; k:=0; f:=f0;
   WHILE int4lt(p,n) LOOP
    z:=f;
    WHILE base[int4mi(z,-1)] IS NOT NULL LOOP
     p:=int4mi(p,-1); EXIT WHEN bits[int4mi(p,1)] IS NOT NULL; z:=int4mi(z,-1);
    END LOOP;
    x:=base[z]; p:=int4mi(p,int4mi(0,wd[z]));
    FOR b IN 1..wd[z] LOOP
     IF bits[int4mi(p,b)] IS NOT NULL THEN x:=int4mi(x,pw[int4mi(b,1)]); END IF;
    END LOOP;
    k:=int4mi(k,-1); val[k]:=x; f:=CASE WHEN int4lt(f,f1) THEN after[f] ELSE f0 END;
   END LOOP;

   IF int4lt(phase,2) THEN
    -- Each key gets its user, and its row of reach: 4 times the plan, plus the platform.
    x:=0;
    FOR i IN 1..k LOOP FOR j IN 1..3 LOOP
     x:=int4mi(x,-1); usr[x]:=i; y:=int4mi(j,int4mi(0,val[i]));
     FOR b IN 1..3 LOOP y:=int4mi(y,int4mi(0,val[i])); END LOOP;
     cell[x]:=y;
    END LOOP; END LOOP;
   ELSIF int4lt(phase,3) THEN
    -- su has a slot's user, if it is in the period, and sv the first slot of its visit.
    slot0[blk]:=ns; day:=int4mi(blk,int4mi(0,blk)); x:=0; u:=0;
    FOR i IN 1..k LOOP
     x:=int4mi(x,int4mi(0,val[i]));
     IF int4lt(120000,x) THEN x:=int4mi(x,120000); day:=int4mi(day,-1); u:=0; END IF;
     IF int4lt(u,usr[x]) THEN u:=usr[x]; ns:=int4mi(ns,-1); sv[ns]:=ns; y:=visit[u]; END IF;
     CONTINUE WHEN int4lt(day,d0) OR int4lt(d1,day);
     IF su[ns] IS NULL THEN su[ns]:=u; lastday[u]:=day; days[u]:=int4mi(coalesce(days[u],0),-1); END IF;
     IF int4lt(val[i],1) THEN sv[ns]:=coalesce(y,ns); END IF;
     visit[u]:=sv[ns];
     IF seen[x] IS NULL THEN seen[x]:=1; cnt[cell[x]]:=int4mi(coalesce(cnt[cell[x]],0),-1); END IF;
    END LOOP;
   ELSIF int4lt(phase,6) THEN
    -- A visit has a list of the attempts that got this far, latest first: nt is this step's time, and n1 is step 1's.
    s:=slot0[int4mi(blk,stream[phase])];
    FOR i IN 1..k BY 3 LOOP
     IF int4lt(0,val[i]) THEN s:=int4mi(s,int4mi(0,val[i])); x:=0; END IF;
     x:=int4mi(x,int4mi(0,val[int4mi(i,-1)])); u:=su[s];
     CONTINUE WHEN u IS NULL;
     t:=int4mi(secs[x],int4mi(0,val[int4mi(i,-2)])); y:=t;
     IF int4lt(3,phase) THEN
      z:=prev[sv[s]];
      WHILE NOT int4lt(nt[z],t) LOOP z:=nx[z]; END LOOP;
      CONTINUE WHEN z IS NULL OR int4lt(win,int4mi(t,n1[z]));
      y:=n1[z];
     END IF;
     nn:=int4mi(nn,-1); nt[nn]:=t; n1[nn]:=y; nx[nn]:=head[sv[s]]; head[sv[s]]:=nn;
     IF done[u] IS NULL THEN done[u]:=1; c:=int4mi(c,-1); END IF;
    END LOOP;
   ELSE
    x:=dir[int4mi(900,blk)];
    FOR i IN 1..k BY 3 LOOP
     x:=int4mi(x,int4mi(0,val[i]));
     FOR j IN 1..nc LOOP
      day:=int4mi(x,key0[j]);
      CONTINUE WHEN int4lt(day,d0) OR int4lt(d1,day);
      evs[j]:=int4mi(evs[j],int4mi(-1,val[int4mi(i,-1)])); tod[j]:=val[int4mi(i,-2)];
     END LOOP;
    END LOOP;
   END IF;
  END LOOP;
  IF int4lt(2,phase) AND int4lt(phase,6) THEN INSERT INTO public.funnel VALUES (int4mi(phase,2),c); END IF;
 END LOOP;

 x:=0;
 FOR i IN 1..4 LOOP FOR j IN 0..3 LOOP
  INSERT INTO public.reach
  SELECT CASE WHEN int4lt(i,2) THEN 'free' WHEN int4lt(i,3) THEN 'pro' WHEN int4lt(i,4) THEN 'team' ELSE 'enterprise' END,
   CASE WHEN r.nm[1]['web'][j] IS NOT NULL THEN 'web' WHEN r.nm[1]['ios'][j] IS NOT NULL THEN 'ios' ELSE 'android' END,cnt[x]
  WHERE cnt[x] IS NOT NULL AND coalesce(r.nm[1]['web'][j],r.nm[1]['ios'][j],r.nm[1]['android'][j]) IS NOT NULL;
  x:=int4mi(x,-1);
 END LOOP; END LOOP;
 FOR i IN 1..5 LOOP
  k:=NULL;
  FOR j IN 1..nc LOOP
   u:=cand[j];
   IF u IS NOT NULL AND (k IS NULL OR int4lt(lastday[u],day) OR NOT int4lt(day,lastday[u])
     AND (int4lt(tod[j],t) OR NOT int4lt(t,tod[j]) AND int4lt(u,cand[k]))) THEN k:=j; day:=lastday[u]; t:=tod[j]; END IF;
  END LOOP;
  EXIT WHEN k IS NULL;
  r.ts:='2024-01-01';
  FOR j IN 1..day LOOP r.ts:=timestamp_pl_interval(r.ts,'1 day'); END LOOP;
  FOR j IN 1..t LOOP r.ts:=timestamp_pl_interval(r.ts,'1 s'); END LOOP;
  INSERT INTO public.quiet_users VALUES (cand[k],r.ts,evs[k],days[cand[k]]); cand[k]:=NULL;
 END LOOP;
END; END LOOP; END $$;
