- name: latest-upload-beats-priority
  class: wrong-calculation
  why: The fallback collector uploads later, but only fills holes.
  find: ROW(-priority, uploaded_at)
  replace: uploaded_at
- name: counts-members-with-their-aggregate
  class: join-fan-out
  why: An aggregate port already holds its members' traffic.
  find: " AND NOT coalesce(contains(b.ports, b.lag_port), false)"
  replace: ""
- name: recomputes-invoiced-bills
  class: unsafe-write
  why: An invoiced row must survive the overwrite.
  find: status = '已开票'
  replace: status = ''
- name: takes-each-id-for-a-port
  class: wrong-key
  why: One interface was renumbered during the month, and only one collector followed.
  find: PARTITION BY device, if_name
  replace: PARTITION BY port_id
- name: invoiced-contracts-take-no-share
  class: wrong-filter
  why: A contract that is not recomputed still used its half of a shared port.
  find: WHERE day BETWEEN
  replace: WHERE c.contract_id NOT IN (SELECT contract_id FROM invoiced) AND day BETWEEN
- name: shares-by-binding
  class: join-fan-out
  why: A contract that is bound to a port twice takes one share of it.
  find: count(*) OVER (PARTITION BY b.port, p.ts)
  replace: sum(count(*)) OVER (PARTITION BY b.port, p.ts)
