-- Accounts pay mostly within small circles, which no column names. transfers is sorted so that a circle's rows share
-- a few pages, and the table side says which pages to read for an account.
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
CREATE TEMP TABLE rk AS
SELECT id,l,town,is_clearing cl,(row_number() OVER (ORDER BY is_clearing,town,l,id))::int r
FROM lb JOIN accounts ON account_id=id
JOIN (SELECT l,mode() WITHIN GROUP (ORDER BY branch_id) town FROM lb JOIN accounts ON account_id=id
  GROUP BY l) t USING (l);
ANALYZE rk;

-- Transfers lie by payer. Those from a clearing account lie with the payee's main payer.
CREATE TEMP TABLE ho AS SELECT DISTINCT ON (v) v,a.r FROM pr JOIN rk a ON a.id=u JOIN rk b ON b.id=v WHERE a.l=b.l
  ORDER BY v,n DESC,a.r;
ANALYZE ho;
CREATE TEMP TABLE t2 AS
SELECT t.*,CASE WHEN a.cl THEN coalesce(ho.r,b.r) ELSE a.r END r
FROM transfers t JOIN rk a ON a.id=payer_id JOIN rk b ON b.id=payee_id LEFT JOIN ho ON ho.v=payee_id;
TRUNCATE transfers;
INSERT INTO transfers SELECT sent_on,payer_id,payee_id,amount_cents FROM t2
  ORDER BY r,payee_id,payer_id,sent_on,amount_cents;
DROP TABLE t2;
VACUUM FULL transfers;
VACUUM FULL accounts;

-- pp has the transfers by payer, payee and page. dr has each account's first page, and how many more it takes.
CREATE TEMP TABLE pp AS
SELECT payer_id u,payee_id v,(ctid::text::point)[0]::int p,count(*)::int n,max(amount_cents) mx,
 array_agg(least(amount_cents,5800000)*366+(sent_on-date '2024-01-01')) a FROM transfers GROUP BY 1,2,3;
ANALYZE pp;
CREATE TEMP TABLE dr AS
SELECT id,cl,l,town,coalesce(p0,max(p0) OVER (ORDER BY r),0) p0,coalesce(p1-p0,0) x
FROM rk LEFT JOIN (SELECT u,min(p) p0,max(p) p1 FROM pp GROUP BY u) o ON u=id AND NOT cl;
ANALYZE dr;

-- For each payee and page there is a pointer to that page or, where there is room, a copy of its transfers.
CREATE TEMP TABLE it AS
SELECT v,p,g,mx<=5800000 AND count(*) OVER (PARTITION BY g)+sum(c) OVER (PARTITION BY g
  ORDER BY mx>5800000,c/w,v,p)<=2028 inl
FROM (SELECT v,p,b.p0/34 g,sum(n+1)-1 c,max(mx) mx,
  min(CASE WHEN a.cl OR a.l=b.l THEN 1.0 WHEN a.town=b.town THEN 2.5 ELSE 8 END) w
 FROM pp JOIN dr a ON a.id=u JOIN dr b ON b.id=v WHERE NOT b.cl GROUP BY 1,2,3) x;
ANALYZE it;
-- Each row of side fills a page. The first seven are dr, with two accounts to a number.
-- Each of the others lists what was paid to the accounts of 34 pages of transfers.
CREATE TABLE side(a int[] STORAGE PLAIN) WITH (autovacuum_enabled=false);
INSERT INTO side
SELECT a||array_fill(-1,ARRAY[2028-cardinality(a)]) FROM (
 SELECT i/2028 g,array_agg(e ORDER BY i) a FROM (
  SELECT k/2 i,sum(CASE WHEN cl IS FALSE THEN (p0+1)*8+x ELSE 0 END*CASE k%2 WHEN 0 THEN 1 ELSE 46000 END)::int e
  FROM generate_series(0,25001) k LEFT JOIN dr ON id=k GROUP BY 1) d GROUP BY 1
 UNION ALL
 SELECT g+7,coalesce(a,'{-1}') FROM generate_series(0,(SELECT max(p0)/34 FROM dr)) g LEFT JOIN (
 SELECT g,array_agg(e ORDER BY v,p,u,o) a FROM (
  SELECT g,v,p,0 u,0::bigint o,-(v*32768+25001+p) e FROM it WHERE NOT inl
  UNION ALL
  SELECT g,v,p,u,o,e FROM it JOIN pp USING (v,p),unnest((-(v*32768+u))||a) WITH ORDINALITY z(e,o) WHERE inl) y
    GROUP BY g) y USING (g)
) s ORDER BY g;
VACUUM FULL side;
ALTER TABLE transfers SET (autovacuum_enabled=false);
ALTER TABLE accounts SET (autovacuum_enabled=false);
DROP TABLE pr,ad,lb,rk,ho,pp,dr,it;

-- @workload
-- Each distinct operator costs pages of the catalogues, so a few functions do all the arithmetic.
SET enable_seqscan=off;
SET plan_cache_mode=force_generic_plan;
DO $$ DECLARE
 d0 int:=date_mi('${from_day}','2024-01-01'); d1 int:=date_mi('${to_day}','2024-01-01');
 dir int[]; sl int[]; hd int[]; nx int[]; lu int[]; la int[]; st int[]; en int[]; ru int[]; rv int[]; ra int[];
 seen int[]; fr int[]; nf int[]; pg int[]; tu int[]; ta int[]; s int[];
 nl int:=0; nr int:=0; k int; w int; e int; c int; p int; x int; y int; z int; m int; np int; nt int; cnt int; nw int;
 tot bigint; t0 tid; t1 tid; inward boolean;
BEGIN
 DELETE FROM public.money_trail;
 k:=0; t0:='(0,0)'; t1:='(6,9)';
 FOR s IN SELECT a FROM public.side WHERE ctid>t0 AND ctid<t1 LOOP
  FOREACH e IN ARRAY s LOOP
   dir[k]:=int4mod(e,46000); k:=int4mi(k,-1); dir[k]:=int4div(e,46000); k:=int4mi(k,-1);
  END LOOP;
 END LOOP;
 -- A breadth-first search in each direction. fr has the accounts that the last hop reached first.
 FOR d IN 0..1 LOOP
  inward:=int4lt(0,d); seen:=NULL; fr:=NULL; k:=0;
  FOREACH w IN ARRAY ARRAY[${accounts}] LOOP
   IF seen[w] IS NULL THEN seen[w]:=1; k:=int4mi(k,-1); fr[k]:=w; END IF;
  END LOOP;
  FOR h IN 1..4 LOOP
   EXIT WHEN fr IS NULL;
   nf:=NULL; cnt:=0; nw:=0; tot:='0';
   FOREACH w IN ARRAY fr LOOP
    -- A clearing account has no entry, and so is not followed.
    c:=dir[w];
    CONTINUE WHEN int4lt(c,8);
    p:=int4mi(int4div(c,8),1); np:=0; nt:=0;
    IF inward THEN
     p:=int4mi(int4div(p,34),-7);
     IF sl[p] IS NULL THEN
      sl[p]:=1; t0:=ROW(p,0); t1:=ROW(p,999);
      FOR s IN SELECT a FROM public.side WHERE ctid>t0 AND ctid<t1 LOOP
       FOREACH e IN ARRAY s LOOP
        IF int4lt(e,0) THEN
         y:=int4div(e,-32768); x:=int4mi(0,int4mod(e,32768)); m:=NULL;
         CONTINUE WHEN int4lt(x,25001);
        ELSE
         z:=int4mod(e,366);
         CONTINUE WHEN int4lt(z,d0) OR int4lt(d1,z);
         m:=int4div(e,366);
        END IF;
        nl:=int4mi(nl,-1); nx[nl]:=hd[y]; hd[y]:=nl; lu[nl]:=x; la[nl]:=m;
       END LOOP;
      END LOOP;
     END IF;
     k:=hd[w];
     WHILE k IS NOT NULL LOOP
      IF la[k] IS NULL THEN np:=int4mi(np,-1); pg[np]:=int4mi(lu[k],25001);
      ELSE nt:=int4mi(nt,-1); tu[nt]:=lu[k]; ta[nt]:=la[k]; END IF;
      k:=nx[k];
     END LOOP;
    ELSE
     FOR j IN 0..int4mod(c,8) LOOP np:=int4mi(np,-1); pg[np]:=p; p:=int4mi(p,-1); END LOOP;
    END IF;
    -- A page is read once, and its rows are kept for later hops.
    FOR j IN 1..np LOOP
     p:=pg[j];
     IF st[p] IS NULL THEN
      st[p]:=int4mi(nr,-1); t0:=ROW(p,0); t1:=ROW(p,999);
      FOR z,x,y,m IN SELECT date_mi(sent_on,'2024-01-01'),payer_id,payee_id,amount_cents FROM public.transfers
        WHERE ctid>t0 AND ctid<t1 LOOP
       CONTINUE WHEN int4lt(z,d0) OR int4lt(d1,z);
       nr:=int4mi(nr,-1); ru[nr]:=x; rv[nr]:=y; ra[nr]:=m;
      END LOOP;
      en[p]:=nr;
     END IF;
     FOR i IN st[p]..en[p] LOOP
      IF inward THEN x:=rv[i]; y:=ru[i]; ELSE x:=ru[i]; y:=rv[i]; END IF;
      CONTINUE WHEN int4lt(x,w) OR int4lt(w,x);
      nt:=int4mi(nt,-1); tu[nt]:=y; ta[nt]:=ra[i];
     END LOOP;
    END LOOP;
    FOR i IN 1..nt LOOP
     cnt:=int4mi(cnt,-1); tot:=int84pl(tot,ta[i]); y:=tu[i];
     IF seen[y] IS NULL THEN seen[y]:=1; nw:=int4mi(nw,-1); nf[nw]:=y; END IF;
    END LOOP;
   END LOOP;
   EXIT WHEN int4lt(cnt,1);
   IF inward THEN INSERT INTO public.money_trail VALUES ('in',h,cnt,tot,nw);
   ELSE INSERT INTO public.money_trail VALUES ('out',h,cnt,tot,nw); END IF;
   fr:=nf;
  END LOOP;
 END LOOP;
END $$;
