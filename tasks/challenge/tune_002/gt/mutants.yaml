- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: date_mi('${to_day}','2024-01-01')
  replace: date_mi('${to_day}','2024-01-02')
- name: reads-the-first-page-only
  class: dropped-rows
  why: A circle's transfers can run on over several pages.
  find: ..int4div(hi,2704) LOOP
  replace: ..int4div(lo,2704) LOOP
- name: reaches-an-account-twice
  class: duplicate-records
  why: Money goes round in circles, and an account belongs to the first hop that reaches it.
  find: nf:=NULL; cnt:=0;
  replace: nf:=NULL; seen:=NULL; cnt:=0;
