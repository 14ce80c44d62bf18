- name: deleted-reservations-stay
  class: late-correction
  why: Leaving out the delete events brings back the version before them.
  file: models/staging/stg_reservations.sql
  find: "'reservation_events') }}"
  replace: "'reservation_events') }} where op <> 'D'"
- name: no-rate-at-weekends
  class: point-in-time
  why: The bank publishes no rate at weekends, and a sum passes over the nulls.
  file: models/intermediate/int_daily_fx.sql
  find: calendar.day >= rates.rate_date
  replace: calendar.day = rates.rate_date
- name: both-contracts-charged
  class: join-fan-out
  why: A stay at a hotel with its own contract also matches the group's.
  file: models/marts/mart_channel_commission.sql
  find: where choice = 1
  replace: ""
