- name: null-account-type
  why: Ordinary customers, whose type is null, drop out with the staff.
  find: IS DISTINCT FROM 'staff'
  replace: <> 'staff'
- name: inclusive-end
  why: A subscription counts on the day that it ends.
  find: 31') > last_day
  replace: 31') >= last_day
- name: short-memory
  why: An account that left over six months ago returns as new.
  find: UNBOUNDED PRECEDING
  replace: 6 PRECEDING
- name: billing-period-ignored
  why: A year's price is taken for a month's.
  find: ' / billing_months'
  replace: ''
