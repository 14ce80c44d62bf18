- name: last-to-land-wins
  class: late-correction
  why: An overtaken event, or a copy of an old one, can land after the event that decides.
  find: landed.lsn > known.lsn
  replace: landed.lsn <> known.lsn
  replay_only: true
- name: reads-only-tonight
  class: time-boundary
  why: The events of a night without a completed run are left for the next run.
  find: "    FROM movement_events\n"
  replace: "    FROM movement_events WHERE landed_on = (SELECT max(landed_on) FROM movement_events) OR NOT EXISTS (SELECT FROM packs)\n"
  replay_only: true
- name: forgets-the-old-sku
  class: late-correction
  why: A movement that is cancelled or moved to another SKU must leave the SKU that it had.
  find: " UNION SELECT old_sku FROM fresh"
  replace: ""
  replay_only: true
- name: keeps-an-emptied-month
  class: unsafe-write
  why: When a mistyped date is corrected, its month has no issue left, and so no row.
  find: "WHEN MATCHED AND cogs.units + change.units = 0 THEN DELETE\n"
  replace: ""
  replay_only: true
