- name: shares-rounded-alone
  why: Each share is rounded by itself, so cents appear and disappear.
  find: whole + IF(place <= spare, 1, 0)
  replace: bigint(round(revenue * weight / total))
- name: touches-reused
  why: A touch is credited again for the user's next order.
  find: " AND (previous_at IS NULL OR touched_at > previous_at)"
  replace: ""
- name: touches-before-login-lost
  why: A plain as-of join drops the touches before a cookie's first login.
  find: F.row_number().over(logins) > 1
  replace: F.lit(True)
- name: collector-clock-trusted
  why: The new collector's local times are taken for UTC.
  find: "INTERVAL 7 HOURS"
  replace: "INTERVAL 0 HOURS"
- name: running-refunds-summed
  why: The marketplace's running totals are added up like separate refunds.
  find: "storefront = 'marketplace'"
  replace: "false"
