- name: shares-rounded-alone
  why: Shares that are rounded one by one do not add up to the pool.
  find: if(place <= spare, 1, 0)
  replace: if(2 * (product % total) >= total, 1, 0)
- name: tag-keys-as-typed
  why: Team and team are the same tag.
  find: lower(trim(k))
  replace: k
- name: net-credit-is-a-weight
  why: A team whose direct cost is negative takes no part in a pool.
  find: WHERE weight > 0
  replace: WHERE weight <> 0
- name: half-loaded-export-trusted
  why: The last export of some accounts lacks lines, and falls short of the invoice.
  find: "exported_cents = invoiced_cents"
  replace: "true"
- name: running-totals-summed
  why: One meter reports the month so far, not the day.
  find: "max(quantity)"
  replace: "sum(quantity)"
