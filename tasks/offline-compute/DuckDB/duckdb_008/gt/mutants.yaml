- name: global-opt-out-missed
  class: wrong-filter
  why: An opt-out from everything is not applied.
  find: IN ('newsletter', 'all')
  replace: = 'newsletter'
- name: tie-goes-to-opt-in
  class: wrong-calculation
  why: An opt-in beats an opt-out of the same time.
  find: decision DESC
  replace: decision
- name: repeated-events
  class: duplicate-records
  why: A delivery that was reported twice counts twice.
  find: count(DISTINCT message_id)
  replace: count(*)
- name: temporary-bounces
  class: wrong-filter
  why: A full mailbox suppresses the address for ever.
  find: ' AND smtp_code >= 500'
  replace: ''
