- name: net-credit-is-a-weight
  class: wrong-filter
  why: A team whose direct cost is negative takes no part in a pool.
  find: WHERE weight > 0
  replace: WHERE weight <> 0
- name: half-loaded-export-trusted
  class: wrong-filter
  why: The last export of some accounts lacks lines, and falls short of the invoice.
  find: "exported_cents = invoiced_cents"
  replace: "true"
- name: shares-rounded-alone
  class: wrong-calculation
  why: Shares that are rounded one by one do not add up to the pool.
  find: "place <= spare"
  replace: "2 * lost >= total"
- name: running-totals-summed
  class: unit-or-format
  why: One meter reports a running total, not the day.
  find: "meter = 'tally-2' AND quantity >= previous"
  replace: "false"
- name: last-reading-as-the-month
  class: wrong-calculation
  why: A restart takes the counter back to zero in mid-month.
  find: " AND quantity >= previous"
  replace: ""
- name: pools-passed-on-once
  class: chain-cut-short
  why: A share that one pool passes to another can be passed on again.
  find: "INSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;\nINSERT OVERWRITE TABLE dws.shared_cost_allocation SELECT * FROM tmp_next_split;\nSELECT assert_true(count(*) = 0)\nFROM (SELECT * FROM tmp_next_split EXCEPT SELECT * FROM dws.shared_cost_allocation) unsettled;\n"
  replace: ""
