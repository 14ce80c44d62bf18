- name: short-days-shut
  class: wrong-filter
  why: A holiday with shorter hours is taken as shut.
  find: WHERE opens IS NOT NULL
  replace: WHERE FALSE
- name: newest-policy
  class: point-in-time
  why: Old tickets are judged by the new policy.
  find: WHERE valid_from <= DATE(k.event_at)
  replace: ''
- name: migration-ends-history
  class: chain-cut-short
  why: What a ticket logs under its later ids is lost.
  find: i.came_from = l.log_id
  replace: 'FALSE'
- name: ids-in-turn
  class: wrong-calculation
  why: Events under an id that the ticket returned to are put before its migration.
  find: ORDER BY event_at, hop
  replace: ORDER BY hop
- name: night-shifts-lost
  class: time-boundary
  why: A shift that closes after midnight is dropped.
  find: ON h.iso_weekday = WEEKDAY(d.day) + 1
  replace: ON h.iso_weekday = WEEKDAY(d.day) + 1 AND h.opens < h.closes
- name: first-of-a-list
  class: unit-or-format
  why: Only the first change of a list is read.
  find: GROUP BY ticket_id, seq
  replace: WHERE changes -> '$[0].field' = field GROUP BY ticket_id, seq
