- name: one-latest-export-for-all
  why: Accounts have different numbers of exports.
  find: OVER (PARTITION BY account_id)
  replace: OVER ()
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
