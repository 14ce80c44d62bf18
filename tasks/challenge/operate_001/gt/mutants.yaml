- name: last-to-land-wins
  class: late-correction
  why: An overtaken event, or a copy of an old one, can land after the event that decides.
  find: CONTINUE WHEN NOT int4lt(x,e_l);
  replace: CONTINUE WHEN x=e_l;
  replay_only: true
- name: reads-only-tonight
  class: time-boundary
  why: The events of a night without a completed run are left for the next run.
  find: public.movement_events LOOP
  replace: public.movement_events WHERE landed_on=DATE '${run_date}' LOOP
  replay_only: true
- name: forgets-the-old-sku
  class: late-correction
  why: A movement that is cancelled or moved to another SKU must leave the SKU that it had.
  find: ARRAY[s,e_s]
  replace: ARRAY[e_s]
  replay_only: true
