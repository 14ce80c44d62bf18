-- The job is one statement, so a stopped run leaves all or nothing.
-- base has the first night's movements in buckets, by SKU and again by id. chg has the events that have won since.
-- An entry is six integers: id, lsn, SKU (null if cancelled), day, quantity and cost.
-- Each distinct operator costs pages of the catalogues, so a few functions do all the arithmetic.
DO $$ DECLARE
 lg int[]; ol int[]; a int[]; ix int[]; oix int[]; ml int[]; ms int[]; got int[]; hit int[]; todo int[];
 sd int[]; si int[]; sq int[]; sc int[]; rq int[]; rc int[]; up int[]; rm int[]; kk int[]; km int[]; kp int[]; ck int[];
 oh bigint[]; vc bigint[]; du bigint[]; dc bigint[];
 sg bigint; h bigint; v bigint; h0 bigint; v0 bigint; cats text; nms text[]; t tid;
 n int; mx int; w int; nt int:=0; nk int:=0; e_id int; e_l int; e_s int; e_d int; e_q int; e_c int;
 i int; j int; k int; p int; s int; m int; m0 int; r int; x int; y int; z int; pos int; std int;
BEGIN
 BEGIN
  SELECT l,c INTO lg,cats FROM public.chg;
 EXCEPTION WHEN undefined_table THEN
  -- The first night builds everything. A category is known by its place in one text of all the names.
  CREATE TEMP TABLE cur ON COMMIT DROP AS SELECT DISTINCT ON (movement_id) movement_id id,lsn,CASE op
    WHEN 'U' THEN sku END sku,
   moved_on,moved_on-date '0001-03-01'+365 d,qty,coalesce(unit_cents,0) c FROM movement_events
     ORDER BY movement_id,lsn DESC;
  CREATE TEMP TABLE ca ON COMMIT DROP AS SELECT category,(sum(length(category)+1) OVER
    (ORDER BY length(category),category)-length(category))::int ps
   FROM products GROUP BY category;
  ANALYZE cur,ca;
  -- The padding and the fill factor give each bucket a page of its own, so that its ctid is known.
  CREATE TABLE base(a int[] STORAGE MAIN,pad text STORAGE PLAIN) WITH (fillfactor=10,autovacuum_enabled=false);
  INSERT INTO base SELECT coalesce(u.a,'{}'),repeat('x',900) FROM generate_series(0,1698) g LEFT JOIN (
   SELECT b,array_agg(e ORDER BY sku,id,o) a FROM (
    SELECT sku%1499 b,sku,id,ARRAY[id,lsn,sku,d,qty,c] ar FROM cur WHERE sku IS NOT NULL
    UNION ALL SELECT sku%1499,sku,NULL,ARRAY[0,ps,sku,0,NULL,standard_cents] FROM products JOIN ca USING (category)
    UNION ALL SELECT 1499+id/500%200,0,id,ARRAY[id,lsn,sku] FROM cur) f,unnest(ar) WITH ORDINALITY q(e,o)
      GROUP BY b) u ON b=g ORDER BY g;
  CREATE TABLE chg(l int[] STORAGE MAIN,c text STORAGE MAIN,nm text[] STORAGE MAIN) WITH (autovacuum_enabled=false);
  INSERT INTO chg SELECT ARRAY[(SELECT coalesce(max(id),0) FROM cur),(SELECT max(ps) FROM ca)]||ARRAY(
    SELECT e FROM cur,unnest(ARRAY[id,lsn,sku,d,qty,c]) WITH ORDINALITY q(e,o)
    WHERE id IN (SELECT movement_id FROM movement_events WHERE landed_on>=date '${run_date}'-1
      ORDER BY lsn DESC LIMIT 100) ORDER BY id,o),
   (SELECT string_agg(category,chr(1) ORDER BY ps) FROM ca),
   ARRAY(SELECT category FROM generate_series(1,(SELECT max(ps) FROM ca)) g LEFT JOIN ca ON ps=g ORDER BY g);
  CREATE TEMP TABLE cu ON COMMIT DROP AS SELECT *,sum(abs(qty)) OVER (PARTITION BY sku,qty>0 ORDER BY d,id) hi FROM cur
    WHERE sku IS NOT NULL;
  ANALYZE cu;
  TRUNCATE stock,cogs;
  ALTER TABLE stock SET (fillfactor=94,autovacuum_enabled=false);
  ALTER TABLE cogs SET (fillfactor=50,autovacuum_enabled=false);
  INSERT INTO stock SELECT sku,sum(qty),sum(CASE WHEN qty>0 THEN greatest(0,least(qty,hi-o))*c ELSE 0 END)
   FROM (SELECT *,sum(greatest(-qty,0)) OVER (PARTITION BY sku) o FROM cu) f GROUP BY sku;
  INSERT INTO cogs SELECT date_trunc('month',moved_on)::date,category,sum(-qty),sum(ct+(-qty-un)*standard_cents) FROM (
   SELECT f.sku,f.moved_on,f.qty,coalesce(sum(least(f.hi,g.hi)-greatest(f.hi+f.qty,g.hi-g.qty)) FILTER
     (WHERE g.id IS NOT NULL),0) un,
    coalesce(sum((least(f.hi,g.hi)-greatest(f.hi+f.qty,g.hi-g.qty))*g.c),0) ct
   FROM cu f LEFT JOIN cu g ON g.sku=f.sku AND g.qty>0 AND g.hi>f.hi+f.qty AND g.hi-g.qty<f.hi WHERE f.qty<0
     GROUP BY f.id,1,2,3) f
   JOIN products USING (sku) GROUP BY 1,2;
  RETURN;
 END;

 -- Later nights add the events that win to the log lg, and note the SKUs that they leave or join.
 mx:=lg[1]; w:=lg[2]; n:=3;
 WHILE lg[n] IS NOT NULL LOOP ix[lg[n]]:=n; n:=int4mi(n,-6); END LOOP;
 ol:=lg; oix:=ix; r:=NULL;
 FOR e_id,e_l,e_s,e_d,e_q,e_c IN SELECT movement_id,lsn,sku,date_mi(moved_on,'0001-03-01 BC'),qty,unit_cents
   FROM public.movement_events LOOP
  i:=ix[e_id];
  IF i IS NOT NULL THEN x:=lg[int4mi(i,-1)]; s:=lg[int4mi(i,-2)];
  ELSE
   IF NOT int4lt(mx,e_id) THEN
    p:=int4div(e_id,500); p:=int4mi(int4mi(p,int4mul(int4div(p,200),200)),-1499);
    IF got[p] IS NULL THEN
     got[p]:=1; t:=ROW(p,1); SELECT b.a INTO a FROM public.base b WHERE ctid=t; j:=1;
     WHILE a[j] IS NOT NULL LOOP ml[a[j]]:=a[int4mi(j,-1)]; ms[a[j]]:=a[int4mi(j,-2)]; j:=int4mi(j,-3); END LOOP;
    END IF;
   END IF;
   x:=ml[e_id]; s:=ms[e_id];
  END IF;
  CONTINUE WHEN NOT int4lt(x,e_l);
  IF i IS NULL THEN i:=n; ix[e_id]:=n; n:=int4mi(n,-6); END IF;
  r:=1;
  FOREACH x IN ARRAY ARRAY[e_id,e_l,e_s,e_d,e_q,e_c] LOOP lg[i]:=x; i:=int4mi(i,-1); END LOOP;
  FOREACH x IN ARRAY ARRAY[s,e_s] LOOP
   IF x IS NOT NULL AND hit[x] IS NULL THEN hit[x]:=1; nt:=int4mi(nt,-1); todo[nt]:=x; END IF;
  END LOOP;
 END LOOP;
 IF r IS NULL THEN RETURN; END IF;
 UPDATE public.chg SET l=lg;

 -- Each of those SKUs is valued as it was and as it is, and the differences go to du and dc.
 FOR ti IN 1..nt LOOP
  s:=todo[ti]; t:=ROW(int4mi(s,int4mul(int4div(s,1499),1499)),1);
  SELECT b.a INTO a FROM public.base b WHERE ctid=t;
  FOR ph IN 0..1 LOOP
   m:=0;
   FOR src IN 0..1 LOOP
    IF int4lt(src,1) THEN ck:=a; i:=1; ELSIF int4lt(ph,1) THEN ck:=ol; i:=3; ELSE ck:=lg; i:=3; END IF;
    WHILE ck[i] IS NOT NULL LOOP
     e_id:=ck[i]; e_l:=ck[int4mi(i,-1)]; e_s:=ck[int4mi(i,-2)]; e_d:=ck[int4mi(i,-3)]; e_q:=ck[int4mi(i,-4)];
       e_c:=ck[int4mi(i,-5)]; i:=int4mi(i,-6);
     CONTINUE WHEN e_s IS NULL OR int4lt(e_s,s) OR int4lt(s,e_s);
     IF e_q IS NULL THEN pos:=e_l; std:=e_c; CONTINUE; END IF;
     CONTINUE WHEN int4lt(src,1) AND CASE WHEN int4lt(ph,1) THEN oix[e_id] ELSE ix[e_id] END IS NOT NULL;
     -- An insertion sort, by day and id.
     j:=m; m:=int4mi(m,-1); k:=m;
     WHILE int4lt(0,j) AND (int4lt(e_d,sd[j]) OR NOT int4lt(sd[j],e_d) AND int4lt(e_id,si[j])) LOOP
      sd[k]:=sd[j]; si[k]:=si[j]; sq[k]:=sq[j]; sc[k]:=sc[j]; k:=j; j:=int4mi(j,1);
     END LOOP;
     sd[k]:=e_d; si[k]:=e_id; sq[k]:=e_q; sc[k]:=e_c;
    END LOOP;
   END LOOP;
   IF int4lt(ph,1) THEN sg:='-1'; ELSE sg:='1'; END IF;
   rq:=NULL; r:=0; h:='0'; v:='0';
   FOR f IN 1..m LOOP
    h:=int8pl(h,int84mul('1',sq[f]));
    IF int4lt(0,sq[f]) THEN r:=int4mi(r,-1); rq[r]:=sq[f]; rc[r]:=sc[f]; END IF;
   END LOOP;
   j:=1;
   FOR f IN 1..m LOOP
    CONTINUE WHEN int4lt(0,sq[f]);
    -- The first day of the month, from the number of the day.
    z:=sd[f]; x:=int4mi(z,int4mul(int4div(z,146097),146097));
    y:=int4div(int4mi(int4mi(int4mi(x,int4div(x,1460)),int4div(x,-36524)),int4div(x,146096)),365);
    x:=int4mi(int4mi(int4mi(x,int4mul(y,365)),int4div(y,4)),int4div(y,-100));
    z:=int4mi(z,int4mi(x,int4div(int4mi(int4mul(int4div(int4mi(int4mul(x,5),-2),153),153),-2),5)));
    k:=int4mi(int4mul(int4div(z,28),w),pos);
    IF du[k] IS NULL THEN du[k]:='0'; dc[k]:='0'; nk:=int4mi(nk,-1); kk[nk]:=k; km[nk]:=z; kp[nk]:=pos; END IF;
    x:=int4mi(0,sq[f]); du[k]:=int8pl(du[k],int84mul(sg,x));
    -- An issue uses up the oldest receipts, and beyond them costs the standard price.
    WHILE int4lt(0,x) LOOP
     IF rq[j] IS NULL THEN y:=x; z:=std;
     ELSIF int4lt(x,rq[j]) THEN y:=x; z:=rc[j]; rq[j]:=int4mi(rq[j],x);
     ELSE y:=rq[j]; z:=rc[j]; j:=int4mi(j,-1); END IF;
     dc[k]:=int8pl(dc[k],int84mul(int84mul(sg,y),z)); x:=int4mi(x,y);
    END LOOP;
   END LOOP;
   FOR f IN j..r LOOP v:=int8pl(v,int84mul(int84mul('1',rq[f]),rc[f])); END LOOP;
   IF int4lt(ph,1) THEN m0:=m; h0:=h; v0:=v; END IF;
  END LOOP;
  IF int4lt(m0,1) THEN
   IF int4lt(0,m) THEN INSERT INTO public.stock VALUES (s,h,v); END IF;
  ELSIF int4lt(m,1) THEN rm[s]:=1;
  ELSIF int8ne(h,h0) OR int8ne(v,v0) THEN oh[s]:=h; vc[s]:=v;
  END IF;
 END LOOP;

 -- Only rows that change are written.
 IF rm IS NOT NULL THEN
  DELETE FROM public.stock WHERE rm[sku] IS NOT NULL;
 END IF;
 IF oh IS NOT NULL THEN UPDATE public.stock SET on_hand=oh[sku],value_cents=vc[sku] WHERE oh[sku] IS NOT NULL; END IF;
 FOR f IN 1..nk LOOP k:=kk[f]; IF int8ne(du[k],'0') OR int8ne(dc[k],'0') THEN up[k]:=1; END IF; END LOOP;
 IF up IS NULL THEN RETURN; END IF;
 r:=NULL; ck:=up;
 FOR k,h IN UPDATE public.cogs SET units=int8pl(units,du[int4mi(int4mul(int4div(date_mi(month,'0001-03-01 BC'),28),w),
   strpos(cats,category))]),cents=int8pl(cents,dc[int4mi(int4mul(int4div(date_mi(month,'0001-03-01 BC'),28),w),
   strpos(cats,category))]) WHERE ck[int4mi(int4mul(int4div(date_mi(month,'0001-03-01 BC'),28),w),
   strpos(cats,category))] IS NOT NULL RETURNING int4mi(int4mul(int4div(date_mi(month,'0001-03-01 BC'),28),w),
   strpos(cats,category)),units LOOP
  up[k]:=NULL; IF NOT int8ne(h,'0') THEN r:=1; END IF;
 END LOOP;
 IF r IS NOT NULL THEN DELETE FROM public.cogs WHERE NOT int8ne(units,'0'); END IF;
 FOR f IN 1..nk LOOP
  k:=kk[f];
  IF up[k] IS NOT NULL THEN
   IF nms IS NULL THEN SELECT nm INTO nms FROM public.chg; END IF;
   INSERT INTO public.cogs VALUES (date_pli('0001-03-01 BC',km[f]),nms[kp[f]],du[k],dc[k]);
  END IF;
 END LOOP;
END $$;
