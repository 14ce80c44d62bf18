-- The job is one statement, so a stopped run leaves all or nothing. All its state is in the table book:
--   a head, with the address and the first key of each page;
--   the first night's movements in pages by SKU, and again by id; a page for each category's name;
--   a log, with a row for each night, of the events that have won since.
-- An entry is six integers: id, lsn, SKU (null if cancelled), day, quantity and cost.
-- Each distinct table, type and function costs pages of the catalogues, so a few of them do everything.
DO $$ DECLARE
 t0 tid; pg tid[]; hd int4[]; lg int4[]; nw int4[]; a int4[]; ix int4[]; oix int4[]; ml int4[]; ms int4[];
 got int4[]; hit int4[]; todo int4[]; sd int4[]; si int4[]; sq int4[]; sc int4[]; rq int4[]; rc int4[];
 rm int4[]; base int4[]; kk int4[]; km int4[]; kp int4[]; up int4[]; ck int4[]; home int4[];
 spans int4[]; most int4[]; strides int4[]; months int4[];
 oh int8[]; vc int8[]; du int8[]; dc int8[]; h int8; w int8; v int8; job int4[]; was int4[];
 n int4:=1; nt int4:=0; nk int4:=0; nb int4:=1; e_id int4; e_l int4; e_s int4; e_d int4; e_q int4; e_c int4;
 i int4; j int4; k int4; p int4; s int4; m int4; nj int4:=1; r int4; x int4; y int4; z int4; pos int4; std int4;
BEGIN
 SET LOCAL enable_seqscan=off;
 SET LOCAL plan_cache_mode=force_generic_plan;
 BEGIN
  SELECT b.a,d INTO hd,pg FROM public.book b WHERE ctid>='(0,1)' AND '(0,1)'>=ctid;
 EXCEPTION WHEN undefined_table THEN
  -- The first night builds everything.
  SET LOCAL enable_seqscan=on;
  CREATE TEMP TABLE cur ON COMMIT DROP AS
   SELECT DISTINCT ON (movement_id) movement_id id,lsn,CASE op WHEN 'U' THEN sku END sku,moved_on,
    moved_on-date '0001-03-01 BC' d,qty,coalesce(unit_cents,0) c FROM movement_events ORDER BY movement_id,lsn DESC;
  CREATE TEMP TABLE ca ON COMMIT DROP AS SELECT category,(rank() OVER (ORDER BY category))::int ps
   FROM products GROUP BY category;
  ANALYZE cur,ca;
  CREATE TEMP TABLE cu ON COMMIT DROP AS SELECT *,sum(abs(qty)) OVER (PARTITION BY sku,qty>0 ORDER BY d,id) hi FROM cur
    WHERE sku IS NOT NULL;
  ANALYZE cu;
  TRUNCATE stock,cogs;
  ALTER TABLE stock SET (autovacuum_enabled=false),ALTER sku SET STATISTICS 0;
  -- The rows of cogs are in a child table, which adds one number for the month and the category.
  CREATE TABLE cells(month date,cell int,category text,units int8,cents int8)
   WITH (fillfactor=65,autovacuum_enabled=false);
  ALTER TABLE cells INHERIT cogs,ALTER cell SET STATISTICS 0;
  INSERT INTO stock SELECT sku,sum(qty),sum(CASE WHEN qty>0 THEN greatest(0,least(qty,hi-o))*c ELSE 0 END)
   FROM (SELECT *,sum(greatest(-qty,0)) OVER (PARTITION BY sku) o FROM cu) f GROUP BY sku ORDER BY sku;
  INSERT INTO cells SELECT date_trunc('month',moved_on)::date,
   (extract(year FROM moved_on)*12+extract(month FROM moved_on)-3)*(SELECT max(ps) FROM ca)+ps,
   category,sum(-qty),sum(ct+(-qty-un)*standard_cents) FROM (
   SELECT f.sku,f.moved_on,f.qty,coalesce(sum(least(f.hi,g.hi)-greatest(f.hi+f.qty,g.hi-g.qty)) FILTER
     (WHERE g.id IS NOT NULL),0) un,
    coalesce(sum((least(f.hi,g.hi)-greatest(f.hi+f.qty,g.hi-g.qty))*g.c),0) ct
   FROM cu f LEFT JOIN cu g ON g.sku=f.sku AND g.qty>0 AND g.hi>f.hi+f.qty AND g.hi-g.qty<f.hi WHERE f.qty<0
     GROUP BY f.id,1,2,3) f
   JOIN products USING (sku) JOIN ca USING (category) GROUP BY 1,2,3;
  -- A write to an unlogged table need not look for publications. The rewrite also drops the map of free space.
  ALTER TABLE stock SET UNLOGGED;
  ALTER TABLE cells SET UNLOGGED;
  -- A product's own entry has twice its page of stock, its category and its standard cost.
  CREATE TEMP TABLE pages ON COMMIT DROP AS
  WITH f AS (
   SELECT 0 kind,sku AS key,id,ARRAY[id,lsn,sku,d,qty,c] ar FROM cu
   UNION ALL SELECT 0,sku,NULL,ARRAY[(t.ctid::text::point)[0]::int*2,ps,sku,0,NULL,standard_cents]
    FROM products JOIN ca USING (category) LEFT JOIN stock t USING (sku)
   UNION ALL SELECT 1,id,id,ARRAY[id,lsn,sku] FROM cur)
  SELECT kind,min(key) AS key,array_agg(e ORDER BY key,id,o) ar,NULL c
  FROM (SELECT *,rank() OVER (PARTITION BY kind ORDER BY key)/(260+kind*340) g FROM f) f,
   unnest(ar) WITH ORDINALITY q(e,o) GROUP BY kind,g
  UNION ALL SELECT 2,ps,NULL,category FROM ca;
  -- The head's numbers: the first keys, and at -4 to 0 the highest id, the number of categories, and the
  -- last page of each kind. Its addresses: the pages of book, then the log, then both ends of each page of stock.
  SELECT ARRAY[(SELECT max(id) FROM cur),(SELECT max(ps) FROM ca),count(*) FILTER (WHERE kind<1),
   count(*) FILTER (WHERE kind<2),count(*)]||array_agg(key ORDER BY kind,key),count(*) INTO a,n FROM pages;
  hd:=array_fill(0,ARRAY[n+5],'{-4}'); hd[-4:n]:=a; m:=greatest(1,pg_relation_size('stock')/8192);
  -- The padding and the fill factor give each row a page of its own, so that its address is known. The table grows by
  -- 64 pages at a time, and is filled up to its last page r, where the log starts.
  r:=n|63;
  INSERT INTO pages SELECT 3,g FROM generate_series(n+1,r) g;
  EXECUTE 'CREATE TABLE book WITH (fillfactor=10,toast_tuple_target=8160,autovacuum_enabled=false) AS
   SELECT a,d,c,repeat(''x'',900) pad FROM (SELECT -1 kind,0 AS key,$1 a,$2 d,NULL c
    UNION ALL SELECT kind,key,ar,NULL,c FROM pages) f ORDER BY kind,key'
  USING hd,ARRAY(SELECT format('(%s,1)',g)::tid FROM generate_series(1,n) g)||format('(%s,2)',r)::tid
   ||ARRAY(SELECT format('(%s,%s)',g/2,g%2*999)::tid FROM generate_series(0,2*m-1) g);
  ALTER TABLE book SET (fillfactor=100),ALTER a SET STATISTICS 0,ALTER d SET STATISTICS 0,ALTER c SET STATISTICS 0;
  -- The log starts with the latest events, which the feed will show again.
  INSERT INTO book SELECT ARRAY(SELECT e FROM cur,unnest(ARRAY[id,lsn,sku,d,qty,c]) WITH ORDINALITY q(e,o)
   WHERE id IN (SELECT movement_id FROM movement_events WHERE landed_on>=date '${run_date}'-1
    ORDER BY lsn DESC LIMIT 100) ORDER BY id,o);
  -- With known row counts, the planner need not look up the width of every column.
  ANALYZE book(a),stock(sku),cells(cell);
  RETURN;
 END;

 -- Later nights add the events that win to the log lg, and note the SKUs that they leave or join.
 -- ix says where a movement's last entry is, and oix where it was before tonight.
 p:=int4mi(hd[0],-1);
 FOR a IN SELECT b.a FROM public.book b WHERE ctid>=pg[p] LOOP
  FOREACH x IN ARRAY a LOOP lg[n]:=x; n:=int4mi(n,-1); END LOOP;
 END LOOP;
 FOR f IN 1..int4mi(n,1) BY 6 LOOP
  CONTINUE WHEN int4lt(lg[int4mi(f,-1)],lg[int4mi(ix[lg[f]],-1)]);
  ix[lg[f]]:=f;
 END LOOP;
 oix:=ix;
 FOR e_id,e_l,e_s,e_d,e_q,e_c IN SELECT movement_id,lsn,sku,date_mi(moved_on,'0001-03-01 BC'),qty,unit_cents
   FROM public.movement_events LOOP
  i:=ix[e_id];
  IF i IS NOT NULL THEN x:=lg[int4mi(i,-1)]; s:=lg[int4mi(i,-2)];
  ELSE
   -- The page of the event's SKU is needed anyway, and mostly has the movement. If not, its page by id says where it is.
   IF e_s IS NOT NULL THEN
    FOR f IN 1..hd[-2] LOOP EXIT WHEN int4lt(e_s,hd[f]); p:=f; END LOOP;
    IF got[p] IS NULL THEN
     SELECT b.a INTO a FROM public.book b WHERE ctid>=pg[p] AND pg[p]>=ctid; got[p]:=nb; j:=1;
     FOREACH x IN ARRAY a LOOP base[nb]:=x; nb:=int4mi(nb,-1); END LOOP;
     nb:=int4mi(nb,-2);
     WHILE a[int4mi(j,-1)] IS NOT NULL LOOP
      IF a[int4mi(j,-4)] IS NOT NULL THEN ml[a[j]]:=a[int4mi(j,-1)]; ms[a[j]]:=a[int4mi(j,-2)]; END IF;
      j:=int4mi(j,-6);
     END LOOP;
    END IF;
   END IF;
   IF ml[e_id] IS NULL AND NOT int4lt(hd[-4],e_id) THEN
    p:=int4mi(hd[-2],-1);
    FOR f IN p..hd[-1] LOOP EXIT WHEN int4lt(e_id,hd[f]); p:=f; END LOOP;
    IF got[p] IS NULL THEN
     SELECT b.a INTO a FROM public.book b WHERE ctid>=pg[p] AND pg[p]>=ctid; got[p]:=1; j:=1;
     WHILE a[j] IS NOT NULL LOOP ml[a[j]]:=a[int4mi(j,-1)]; ms[a[j]]:=a[int4mi(j,-2)]; j:=int4mi(j,-3); END LOOP;
    END IF;
   END IF;
   x:=ml[e_id]; s:=ms[e_id];
  END IF;
  CONTINUE WHEN NOT int4lt(x,e_l);
  ix[e_id]:=n;
  FOREACH x IN ARRAY ARRAY[e_id,e_l,e_s,e_d,e_q,e_c] LOOP lg[n]:=x; nw[n]:=x; n:=int4mi(n,-1); END LOOP;
  FOREACH x IN ARRAY ARRAY[s,e_s] LOOP
   IF x IS NOT NULL AND hit[x] IS NULL THEN hit[x]:=1; nt:=int4mi(nt,-1); todo[nt]:=x; END IF;
  END LOOP;
 END LOOP;
 IF nw IS NULL THEN RETURN; END IF;
 INSERT INTO public.book VALUES (nw);

 -- Each of those SKUs is valued as it was and as it is, as a list of terms: (before or after, key, units, price).
 -- The key is a cell of cogs, or -ti for the SKU's stock.
 spans:='{146097,36524,1461,365}'; most:='{99999,3,24,3}';
 strides:='{-4800,-1200,-48,-12}'; months:='{31,30,31,30,31,31,30,31,30,31,31}';
 FOR ti IN 1..nt LOOP
  s:=todo[ti];
  FOR f IN 1..hd[-2] LOOP EXIT WHEN int4lt(s,hd[f]); p:=f; END LOOP;
  IF got[p] IS NULL THEN SELECT b.a INTO a FROM public.book b WHERE ctid>=pg[p] AND pg[p]>=ctid;
  ELSE a:=base[got[p]:]; END IF;
  FOR ph IN 0..1 LOOP
   m:=0;
   FOR src IN 0..1 LOOP
    IF int4lt(src,1) THEN ck:=a; ELSE ck:=lg; END IF;
    i:=-5;
    LOOP
     i:=int4mi(i,-6); e_id:=ck[i]; e_l:=ck[int4mi(i,-1)]; e_s:=ck[int4mi(i,-2)];
     EXIT WHEN e_l IS NULL;
     CONTINUE WHEN e_s IS NULL OR int4lt(e_s,s) OR int4lt(s,e_s);
     e_d:=ck[int4mi(i,-3)]; e_q:=ck[int4mi(i,-4)]; e_c:=ck[int4mi(i,-5)];
     IF e_q IS NULL THEN home[ti]:=e_id; pos:=e_l; std:=e_c; CONTINUE; END IF;
     x:=CASE WHEN int4lt(ph,1) THEN oix[e_id] ELSE ix[e_id] END;
     CONTINUE WHEN CASE WHEN int4lt(src,1) THEN x IS NOT NULL ELSE x IS NULL OR int4lt(x,i) OR int4lt(i,x) END;
     -- An insertion sort, by day and id.
     j:=m; m:=int4mi(m,-1); k:=m;
     WHILE int4lt(0,j) AND (int4lt(e_d,sd[j]) OR NOT int4lt(sd[j],e_d) AND int4lt(e_id,si[j])) LOOP
      sd[k]:=sd[j]; si[k]:=si[j]; sq[k]:=sq[j]; sc[k]:=sc[j]; k:=j; j:=int4mi(j,1);
     END LOOP;
     sd[k]:=e_d; si[k]:=e_id; sq[k]:=e_q; sc[k]:=e_c;
    END LOOP;
   END LOOP;
   rq:=NULL; r:=0;
   FOR f IN 1..m LOOP
    IF int4lt(0,sq[f]) THEN r:=int4mi(r,-1); rq[r]:=sq[f]; rc[r]:=sc[f]; END IF;
   END LOOP;
   j:=1;
   FOR f IN 1..m LOOP
    CONTINUE WHEN int4lt(0,sq[f]);
    -- Taking away whole cycles, centuries, years and months counts the months in z, and leaves the day of the month.
    x:=sd[f]; z:=0;
    FOR g IN 1..4 LOOP
     FOR t IN 1..most[g] LOOP EXIT WHEN int4lt(x,spans[g]); x:=int4mi(x,spans[g]); z:=int4mi(z,strides[g]); END LOOP;
    END LOOP;
    FOREACH y IN ARRAY months LOOP EXIT WHEN int4lt(x,y); x:=int4mi(x,y); z:=int4mi(z,-1); END LOOP;
    k:=pos; y:=int4mi(0,z); z:=int4mi(sd[f],x);
    FOR g IN 1..hd[-3] LOOP k:=int4mi(k,y); END LOOP;
    km[k]:=z; kp[k]:=pos; x:=int4mi(0,sq[f]);
    -- An issue uses up the oldest receipts, and beyond them costs the standard price.
    WHILE int4lt(0,x) LOOP
     IF rq[j] IS NULL THEN y:=x; ck:=ARRAY[ph,k,y,std,ph,int4mi(0,ti),int4mi(0,y),0];
     ELSIF int4lt(x,rq[j]) THEN y:=x; ck:=ARRAY[ph,k,y,rc[j]]; rq[j]:=int4mi(rq[j],x);
     ELSE y:=rq[j]; ck:=ARRAY[ph,k,y,rc[j]]; j:=int4mi(j,-1); END IF;
     FOREACH z IN ARRAY ck LOOP job[nj]:=z; nj:=int4mi(nj,-1); END LOOP;
     x:=int4mi(x,y);
    END LOOP;
   END LOOP;
   FOR f IN j..r LOOP
    FOREACH z IN ARRAY ARRAY[ph,int4mi(0,ti),rq[f],rc[f]] LOOP job[nj]:=z; nj:=int4mi(nj,-1); END LOOP;
   END LOOP;
   IF int4lt(0,m) THEN
    IF int4lt(ph,1) THEN was[ti]:=1; ELSE oh[ti]:='0'; vc[ti]:='0'; END IF;
   END IF;
  END LOOP;
 END LOOP;

 -- du and dc get each key's change in units and cents, and oh and vc the new stock. Products are made by doubling.
 FOR f IN 1..int4mi(nj,1) BY 4 LOOP
  k:=job[int4mi(f,-1)]; w:='1';
  IF int4lt(job[f],1) THEN w:='-1'; END IF;
  FOR g IN -2..-1 LOOP
   x:=job[int4mi(f,int4mi(-4,g))]; v:=w; w:='0';
   IF int4lt(x,0) THEN x:=int4mi(0,x); v:=int8mi('0',v); END IF;
   WHILE int4lt(0,x) LOOP
    y:=1; h:=int8mi('0',v);
    WHILE int4lt(y,int4mi(x,y)) LOOP y:=int4mi(y,int4mi(0,y)); h:=int8mi(h,int8mi('0',h)); END LOOP;
    x:=int4mi(x,y); w:=int8mi(w,h);
   END LOOP;
   h:=int8mi('0',w);
   IF du[k] IS NULL THEN du[k]:='0'; dc[k]:='0'; nk:=int4mi(nk,-1); kk[nk]:=k; END IF;
   IF int4lt(g,-1) THEN du[k]:=int8mi(du[k],h); ELSE dc[k]:=int8mi(dc[k],h); END IF;
   CONTINUE WHEN int4lt(0,k) OR int4lt(job[f],1);
   i:=int4mi(0,k);
   IF int4lt(g,-1) THEN oh[i]:=int8mi(oh[i],h); ELSE vc[i]:=int8mi(vc[i],h); END IF;
  END LOOP;
 END LOOP;
 -- up marks the keys that change. LIMIT tells whether a bigint is zero without a function, and refuses a negative one.
 FOR f IN 1..nk LOOP
  k:=kk[f];
  BEGIN
   PERFORM LIMIT du[k];
   IF NOT found THEN PERFORM LIMIT dc[k]; END IF;
   IF found THEN up[k]:=1; END IF;
  EXCEPTION WHEN invalid_row_count_in_limit_clause THEN up[k]:=1;
  END;
 END LOOP;
 FOR ti IN 1..nt LOOP
  IF was[ti] IS NOT NULL AND oh[ti] IS NOT NULL AND up[int4mi(0,ti)] IS NULL THEN oh[ti]:=NULL;
  ELSE rm[todo[ti]]:=was[ti]; END IF;
 END LOOP;

 -- A row of stock that changes is deleted and added at the end. So it is on its first page or among the last ones.
 -- r counts the rows that are still to be found, and the whole table is the last resort.
 r:=0;
 FOR ti IN 1..nt LOOP
  IF rm[todo[ti]] IS NOT NULL THEN r:=int4mi(r,-1); END IF;
 END LOOP;
 p:=int4mi(hd[0],-2);
 WHILE pg[int4mi(p,-2)] IS NOT NULL LOOP p:=int4mi(p,-2); END LOOP;
 FOR ti IN 0..int4mi(nt,-1) LOOP
  EXIT WHEN int4lt(r,1);
  IF int4lt(ti,1) THEN i:=p; j:=NULL;
  ELSIF int4lt(nt,ti) THEN i:=int4mi(hd[0],-2); j:=NULL;
  ELSE
   CONTINUE WHEN rm[todo[ti]] IS NULL OR home[ti] IS NULL;
   i:=int4mi(home[ti],int4mi(-2,hd[0])); j:=int4mi(i,-1);
  END IF;
  FOR s IN DELETE FROM public.stock WHERE ctid>=pg[i] AND coalesce(pg[j],'(4000000000,0)')>=ctid AND rm[sku] IS NOT NULL
    RETURNING sku LOOP
   rm[s]:=NULL; r:=int4mi(r,1);
  END LOOP;
 END LOOP;
 FOR ti IN 1..nt LOOP
  IF oh[ti] IS NOT NULL THEN INSERT INTO public.stock VALUES (todo[ti],oh[ti],vc[ti]); END IF;
 END LOOP;

 -- Only the rows of cogs that change are written.
 ck:=up;
 FOR k,h,t0 IN UPDATE public.cells SET units=int8mi(units,int8mi('0',du[cell])),cents=int8mi(cents,int8mi('0',dc[cell]))
   WHERE ck[cell] IS NOT NULL RETURNING cell,units,ctid LOOP
  up[k]:=NULL; PERFORM LIMIT h;
  IF NOT found THEN DELETE FROM public.cells WHERE ctid>=t0 AND t0>=ctid; END IF;
 END LOOP;
 FOR f IN 1..nk LOOP
  k:=kk[f];
  CONTINUE WHEN up[k] IS NULL OR int4lt(k,0);
  p:=int4mi(hd[-1],int4mi(0,kp[k]));
  INSERT INTO public.cells SELECT date_pli('0001-03-01 BC',km[k]),k,c,du[k],dc[k] FROM public.book
   WHERE ctid>=pg[p] AND pg[p]>=ctid;
 END LOOP;
END $$;
