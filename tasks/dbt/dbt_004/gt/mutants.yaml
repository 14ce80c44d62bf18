- name: row-for-every-update
  class: duplicate-records
  why: A new email address moves updated_at, and starts no new period.
  find: qualify tier is distinct from lag(tier) over (partition by guest_id order by updated_at)
  replace: ""
  replay_only: true
- name: lagging-row-is-a-change
  class: late-correction
  why: The check strategy takes an outdated row from the replica for a new version.
  find: strategy='timestamp'
  replace: strategy='check', check_cols=['tier']
  replay_only: true
- name: blank-tier-kept
  class: null-handling
  why: A tier of spaces alone is no tier.
  find: nullif(lower(trim(tier)), '')
  replace: lower(trim(tier))
