- name: shared-room-sold-twice
  class: join-fan-out
  why: Two guests who share a room each have a reservation.
  find: count(distinct stays.room_id)
  replace: count(*)
- name: open-block-ignored
  class: null-handling
  why: A block until further notice has no last night.
  find: coalesce(blocks.last_night, nights.night)
  replace: blocks.last_night
- name: no-rate-code-not-paying
  class: null-handling
  why: A reservation without a rate code is on none of the rates that are left out.
  find: coalesce(codes.counts_in_statistics, true)
  replace: codes.counts_in_statistics
- name: average-of-daily-revpar
  class: wrong-calculation
  why: The inventory changes during the month, so the nights weigh differently.
  find: sum(eur) over to_date / nullif(sum(rooms_available) over to_date, 0)
  replace: avg(eur / rooms_available) over to_date
