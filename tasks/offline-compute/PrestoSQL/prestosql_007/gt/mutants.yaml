- name: latest-upload-beats-priority
  why: The fallback collector uploads later, but only fills holes.
  find: ROW(-priority, uploaded_at)
  replace: uploaded_at
- name: counts-members-with-their-aggregate
  why: An aggregate port already holds its members' traffic.
  find: " AND NOT coalesce(contains(b.ports, p.lag_port_id), false)"
  replace: ""
- name: recomputes-invoiced-bills
  why: An invoiced row must survive the overwrite.
  find: status = '已开票'
  replace: status = ''
