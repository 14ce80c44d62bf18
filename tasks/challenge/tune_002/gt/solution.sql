-- Accounts pay mostly within small circles, which no column names. The table pack has a tight copy of each circle's
-- transfers, in and out, on a page or two. The room for that copy is won by storing transfers itself more tightly.
SET work_mem='256MB';
SET temp_buffers='200MB';
CREATE TEMP TABLE pr AS
SELECT payer_id u,payee_id v,count(*) n FROM transfers
WHERE payer_id NOT IN (SELECT account_id FROM accounts WHERE is_clearing)
  AND payee_id NOT IN (SELECT account_id FROM accounts WHERE is_clearing) GROUP BY 1,2;
CREATE TEMP TABLE ad AS SELECT u,array_agg(v ORDER BY v) vs FROM (SELECT u,v FROM pr UNION ALL SELECT v,u FROM pr) x
  GROUP BY u ORDER BY u;
CREATE TEMP TABLE lb(id int,l int);

-- Label propagation finds the circles. It does without array_shuffle, which ignores setseed.
DO $$ DECLARE l int[]:=ARRAY(SELECT generate_series(1,25000)); c int[]:=array_fill(0,ARRAY[25000]); r record; x int;
  b int; m int;
BEGIN
 PERFORM setseed(0.3);
 FOR it IN 1..9 LOOP
  FOR r IN SELECT u,ARRAY(SELECT y FROM unnest(ad.vs) y ORDER BY random()) vs FROM ad ORDER BY random() LOOP
   m:=0;
   FOREACH x IN ARRAY r.vs LOOP x:=l[x]; c[x]:=c[x]+1; IF c[x]>m THEN m:=c[x]; b:=x; END IF; END LOOP;
   FOREACH x IN ARRAY r.vs LOOP c[l[x]]:=0; END LOOP;
   l[r.u]:=b;
  END LOOP;
 END LOOP;
 INSERT INTO lb SELECT i,y FROM unnest(l) WITH ORDINALITY t(y,i);
END $$;
ANALYZE pr,lb;

-- A small circle joins the one that it deals with most. Circles are then ranked by their usual branch.
WITH z AS (SELECT l,count(*) n FROM lb GROUP BY l),
m AS (SELECT DISTINCT ON (a.l) a.l,b.l t FROM (SELECT u,v FROM pr UNION ALL SELECT v,u FROM pr) e JOIN lb a ON a.id=u
  JOIN lb b ON b.id=v
 WHERE a.l<>b.l AND a.l IN (SELECT l FROM z WHERE n<16) GROUP BY a.l,b.l ORDER BY a.l,count(*) DESC,b.l)
UPDATE lb SET l=m.t FROM m,z a,z b WHERE lb.l=m.l AND a.l=m.l AND b.l=m.t AND (a.n,a.l)<(b.n,b.l);
-- Circles are numbered from 1 to at most 1,289. A clearing account is in none.
CREATE TEMP TABLE rk AS
SELECT id,(1+(r-1)*1289/greatest(1289,max(r) OVER ()))::int c FROM (
 SELECT id,dense_rank() OVER (ORDER BY town,l) r FROM lb JOIN accounts ON account_id=id
 JOIN (SELECT l,mode() WITHIN GROUP (ORDER BY branch_id) town FROM lb JOIN accounts ON account_id=id
   GROUP BY l) t USING (l) WHERE NOT is_clearing) x;
ANALYZE rk;

-- A circle is a run of 24-bit codes. One under 16,726,200 is a transfer: its day, and its amount modulo 45,700.
-- The higher ones give the rest of the next amount, the next payer or the next payee.
CREATE TEMP TABLE run AS
SELECT c,string_agg(CASE WHEN u=pu THEN '' ELSE substr(int4send(16726600+u),2) END||substr(int4send(16751700+v),2)||b,''
  ORDER BY u,v) b
FROM (SELECT o.c,u,v,e.b,lag(u) OVER (PARTITION BY o.c ORDER BY u,v) pu
 FROM (SELECT payer_id u,payee_id v,string_agg(
    CASE WHEN amount_cents<45700 THEN '' ELSE substr(int4send(16726200+amount_cents/45700),2) END
    ||substr(int4send((sent_on-date '2024-01-01')*45700+amount_cents%45700),2),'') b FROM transfers GROUP BY 1,2) e
 LEFT JOIN rk p ON p.id=u LEFT JOIN rk q ON q.id=v,LATERAL (VALUES (p.c),(nullif(q.c,p.c))) o(c)
 WHERE o.c IS NOT NULL) x GROUP BY c;

-- Each row of pack fills a page. The first five are a directory: the circle of each account, three to a number, and
-- where each circle starts. The others have the codes, four to three numbers. d lists the addresses of the rows.
CREATE TABLE pack(a int[] STORAGE PLAIN,d tid[] STORAGE MAIN);
DO $$ DECLARE s bytea; pg bytea; dr int[]; n int;
BEGIN
 SELECT string_agg(b,'' ORDER BY c) INTO s FROM run;
 n:=length(s)/8112; s:=s||decode(repeat('00',8112),'hex');
 dr:=ARRAY(SELECT sum(coalesce(c,0)*(ARRAY[1,1290,1664100])[k%3+1]) FROM generate_series(0,25001) k
   LEFT JOIN rk ON id=k GROUP BY k/3 ORDER BY k/3)
  ||ARRAY(SELECT sum(coalesce(length(b)/3,0)) OVER (ORDER BY c) FROM generate_series(0,(SELECT max(c) FROM rk)) c
   LEFT JOIN run USING (c) ORDER BY c);
 INSERT INTO pack SELECT dr[8113:],ARRAY(SELECT format('(%s,1)',p)::tid FROM generate_series(1,n+5) p);
 FOR p IN 0..3 LOOP INSERT INTO pack VALUES (dr[p*2028+1:p*2028+2028]); END LOOP;
 FOR p IN 0..n LOOP
  pg:=substr(s,p*8112+1,8112);
  INSERT INTO pack SELECT ARRAY(SELECT (CASE WHEN x<128 THEN y+x::int8*16777216 ELSE -1-y-(x-128)*16777216 END)::int
   FROM (SELECT get_byte(pg,i/3*12+9+i%3) x,get_byte(pg,i/3*3+i*3)*65536+get_byte(pg,i/3*3+i*3+1)*256
     +get_byte(pg,i/3*3+i*3+2) y FROM generate_series(0,2027) i) q);
 END LOOP;
END $$;

-- A row of transfers takes 44 bytes, or 36 if its values fit in 8. So ids become smallint, and each day gets a child
-- table, whose date is a default that was added later and is not stored in the rows. What fills no page stays behind.
CREATE TEMP TABLE dy AS
SELECT sent_on,count(*)::int/226*226 n,array_agg(payer_id) u,array_agg(payee_id) v,array_agg(amount_cents) m
FROM transfers GROUP BY 1;
TRUNCATE transfers;
ALTER TABLE transfers ALTER payer_id TYPE smallint,ALTER payee_id TYPE smallint;
INSERT INTO transfers SELECT sent_on,unnest(u[n+1:]),unnest(v[n+1:]),unnest(m[n+1:]) FROM dy;
DO $$ DECLARE r record; t text;
BEGIN
 FOR r IN SELECT * FROM dy LOOP
  t:=to_char(r.sent_on,'"transfers_"MMDD');
  EXECUTE format('CREATE TABLE %s(payer_id int2 NOT NULL,payee_id int2 NOT NULL,amount_cents int NOT NULL)',t);
  EXECUTE format('INSERT INTO %s SELECT unnest($1),unnest($2),unnest($3)',t) USING r.u[:r.n],r.v[:r.n],r.m[:r.n];
 END LOOP;
END $$;
-- Rewriting the tables gives back their spare pages. It must come before the dates are added, or it would store them.
VACUUM FULL;
DO $$ DECLARE d date;
BEGIN
 FOR d IN SELECT sent_on FROM dy LOOP
  EXECUTE format('ALTER TABLE %s ADD sent_on date NOT NULL DEFAULT %L,INHERIT transfers',
    to_char(d,'"transfers_"MMDD'),d);
 END LOOP;
END $$;
DROP TABLE pr,ad,lb,rk,run,dy;
-- A DELETE from an unlogged table need not look for publications, nor the planner for widths if it knows the row count.
ALTER TABLE money_trail SET UNLOGGED;
INSERT INTO money_trail VALUES (NULL);
ANALYZE money_trail;

-- @workload
-- Each distinct operator, function and type costs pages of the catalogues, so a few of them do everything.
SET enable_seqscan=off;
SET plan_cache_mode=force_generic_plan;
DO $$ DECLARE
 d0 int4:=date_mi('${from_day}','2024-01-01'); d1 int4:=date_mi('${to_day}','2024-01-01');
 pg tid[]; top int4[]; s int4[]; dr int4[]; got int4[]; code int4[]; st int4[]; en int4[];
 eu int4[]; ev int4[]; e0 int4[]; e1 int4[]; am int4[]; seen int4[]; fr int4[]; nf int4[];
 ne int4:=0; na int4:=0; k int4:=0; w int4; e int4; c int4; x int4; y int4; z int4; lo int4; hi int4;
 cnt int4; nw int4; tot int8;
BEGIN
 DELETE FROM public.money_trail;
 SELECT a,d INTO top,pg FROM public.pack WHERE ctid>='(0,1)' AND '(0,1)'>=ctid;
 FOR p IN 1..5 LOOP
  IF int4lt(p,5) THEN SELECT a INTO s FROM public.pack WHERE ctid>=pg[p] AND pg[p]>=ctid; ELSE s:=top; END IF;
  FOREACH e IN ARRAY s LOOP dr[k]:=e; k:=int4mi(k,-1); END LOOP;
 END LOOP;
 -- A breadth-first search, out and then in. fr has the accounts that the last hop reached first.
 FOR way IN 0..1 LOOP
  seen:=NULL; fr:=NULL; k:=0;
  FOREACH w IN ARRAY ARRAY[${accounts}] LOOP
   IF seen[w] IS NULL THEN seen[w]:=1; k:=int4mi(k,-1); fr[k]:=w; END IF;
  END LOOP;
  FOR h IN 1..4 LOOP
   EXIT WHEN fr IS NULL;
   nf:=NULL; cnt:=0; nw:=0; tot:='0';
   FOREACH w IN ARRAY fr LOOP
    x:=int4div(w,3); c:=dr[x];
    FOR i IN 1..int4mi(w,int4mul(x,3)) LOOP c:=int4div(c,1290); END LOOP;
    c:=int4mi(c,int4mul(int4div(c,1290),1290));
    CONTINUE WHEN int4lt(c,1);
    IF st[c] IS NULL THEN
     -- A page is read once, and a circle is decoded once.
     lo:=dr[int4mi(c,-8333)]; hi:=int4mi(dr[int4mi(c,-8334)],1);
     FOR p IN int4div(lo,2704)..int4div(hi,2704) LOOP
      CONTINUE WHEN got[p] IS NOT NULL;
      got[p]:=1; x:=int4mi(p,-5); k:=int4mul(p,2704); z:=0; y:=0;
      SELECT a INTO s FROM public.pack WHERE ctid>=pg[x] AND pg[x]>=ctid;
      FOREACH e IN ARRAY s LOOP
       z:=int4mul(z,256);
       IF int4lt(e,0) THEN e:=int4mi(-1,e); z:=int4mi(z,-128); END IF;
       x:=int4div(e,-16777216); z:=int4mi(z,x); code[k]:=int4mi(e,int4mul(x,-16777216)); k:=int4mi(k,-1);
       IF int4lt(y,2) THEN y:=int4mi(y,-1); ELSE code[k]:=z; k:=int4mi(k,-1); z:=0; y:=0; END IF;
      END LOOP;
     END LOOP;
     -- Pair n is from eu[n] to ev[n], and its amounts in the period are am[e0[n]] to am[e1[n]].
     st[c]:=int4mi(ne,-1); z:=0;
     FOR i IN lo..hi LOOP
      e:=code[i];
      IF int4lt(e,16726200) THEN
       x:=int4div(e,45700);
       IF NOT (int4lt(x,d0) OR int4lt(d1,x)) THEN
        na:=int4mi(na,-1); am[na]:=int4mi(e,int4mul(int4mi(x,z),45700)); e1[ne]:=na;
       END IF;
       z:=0;
      ELSIF int4lt(e,16726600) THEN z:=int4mi(e,16726200);
      ELSIF int4lt(e,16751700) THEN y:=int4mi(e,16726600);
      ELSE ne:=int4mi(ne,-1); eu[ne]:=y; ev[ne]:=int4mi(e,16751700); e0[ne]:=int4mi(na,-1); e1[ne]:=na;
      END IF;
     END LOOP;
     en[c]:=ne;
    END IF;
    FOR n IN st[c]..en[c] LOOP
     IF int4lt(way,1) THEN x:=eu[n]; y:=ev[n]; ELSE x:=ev[n]; y:=eu[n]; END IF;
     CONTINUE WHEN int4lt(x,w) OR int4lt(w,x);
     FOR i IN e0[n]..e1[n] LOOP
      cnt:=int4mi(cnt,-1); tot:=int84pl(tot,am[i]);
      IF seen[y] IS NULL THEN seen[y]:=1; nw:=int4mi(nw,-1); nf[nw]:=y; END IF;
     END LOOP;
    END LOOP;
   END LOOP;
   EXIT WHEN int4lt(cnt,1);
   IF int4lt(way,1) THEN INSERT INTO public.money_trail VALUES ('out',h,cnt,tot,nw);
   ELSE INSERT INTO public.money_trail VALUES ('in',h,cnt,tot,nw); END IF;
   fr:=nf;
  END LOOP;
 END LOOP;
END $$;
