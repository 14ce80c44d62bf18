- name: shares-rounded-alone
  class: wrong-calculation
  why: Each share is rounded by itself, so cents appear and disappear.
  find: whole + IF(place <= spare, 1, 0)
  replace: bigint(round(revenue * weight / total))
- name: touches-before-login-lost
  class: dropped-rows
  why: A plain as-of join drops the touches before a cookie's first login.
  find: F.row_number().over(logins) > 1
  replace: F.lit(True)
- name: collector-clock-trusted
  class: time-boundary
  why: The new collector's local times are taken for UTC.
  find: "INTERVAL 7 HOURS"
  replace: "INTERVAL 0 HOURS"
- name: running-refunds-summed
  class: unit-or-format
  why: The marketplace's running totals are added up like separate refunds.
  find: "storefront = 'marketplace'"
  replace: "false"
- name: unflagged-copy-survives
  class: late-correction
  why: A touch counts although the traffic filter flagged its other copy.
  find: F.max("is_invalid")
  replace: F.min(F.expr("is_invalid IS TRUE"))
- name: touch-ids-taken-as-unique
  class: wrong-key
  why: Of two different touches with one id, only the first is kept.
  find: .where("is_invalid IS NOT TRUE")
  replace: >-
    .withColumn("copy", F.expr("rank() OVER (PARTITION BY touch_id ORDER BY touched_at)"))
    .where("copy = 1 AND is_invalid IS NOT TRUE")
